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
