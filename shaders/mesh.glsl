#include "view.glsl"

layout(std140) uniform Material {
    vec4 baseColorFactor;
    vec3 emissiveFactor;
    float alphaCutoff;
    float metallicFactor, roughnessFactor, normalScale, occlusionStrength;
    float alphaUsed;     // 0 if opaque
    float alphaCoverage; // 0 if additive
    vec4 uvRows[10];     // two for each texture: a 2x3 matrix, and in w the coordinate set
    vec4 params[4];
};

uniform sampler2D input0, input1;

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif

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

// Vertex is what a game's vertex() may change, after skinning, in the mesh's own space.
struct Vertex {
    vec3 position, normal;
    vec2 uv0, uv1;
    vec4 color;
    vec3 origin; // of the instance, in the world; read only
};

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
#include "mesh_vertex.glsl"
#else
#include "mesh_fragment.glsl"
#endif
