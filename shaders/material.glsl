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

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif

// mapCoordinates picks and transforms the coordinates of one of the material's textures.
vec2 mapCoordinates(int map, vec4 uvSets) {
    vec4 u = uvRows[2 * map], v = uvRows[2 * map + 1];
    vec3 uv = vec3(u.w > 0.5 ? uvSets.zw : uvSets.xy, 1.0);
    return vec2(dot(u.xyz, uv), dot(v.xyz, uv));
}

// Vertex is what a game's vertex() may change, after skinning, in the mesh's own space.
struct Vertex {
    vec3 position, normal;
    vec2 uv0, uv1;
    vec4 color;
    vec3 origin; // of the instance, in the world; read only
};
