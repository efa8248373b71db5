#include "view.glsl"
#include "material.glsl"

uniform sampler2D input0, input1;

VARYING vec3 eyeOffset;
VARYING vec3 worldNormal;
#ifdef BASE_MAP
VARYING vec4 tint;
VARYING vec4 uvSets;
#else
flat VARYING vec4 tint;
#endif
#ifdef ALL_MAPS
VARYING vec4 worldTangent;
#endif

#include "surface.glsl"
#include "effects.glsl"

#ifdef VERTEX
#include "placement.glsl"

void main() {
    Placed p = place();
    eyeOffset = p.eyeOffset;
    worldNormal = p.normal;
    tint = p.color;
#ifdef BASE_MAP
    uvSets = p.uvSets;
#endif
#ifdef ALL_MAPS
    worldTangent = p.tangent;
#endif
}
#else
#include "mesh_fragment.glsl"
#endif
