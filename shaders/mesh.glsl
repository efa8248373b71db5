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

// Surface is what a game's surface() may change, after the material's textures, before lighting.
struct Surface {
    vec4 baseColor;
    float metallic, roughness, occlusion;
    vec3 emissive;
    vec3 normal;   // in the world
    vec3 position; // in the world; this and the rest are read only
    vec3 toEye;
    vec2 uv0, uv1;
};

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
