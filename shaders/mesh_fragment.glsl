uniform sampler2D baseColorMap, metallicRoughnessMap, normalMap, occlusionMap, emissiveMap;

#ifdef SILHOUETTE
out vec4 fragment;
#include "depth.glsl"
#elif !defined(DEPTH_ONLY)
out vec4 fragment;
#include "environment.glsl"
#include "output.glsl"
#ifndef UNLIT
#include "shadows.glsl"
#include "lighting.glsl"
#endif
#endif

void surface(inout Surface s);

#ifdef ALL_MAPS
// mappedNormal falls back on screen derivatives for a mesh without normals or tangents.
vec3 mappedNormal(float side, out vec3 geometric) {
    vec2 uv = mapCoordinates(2, uvSets), uvX = dFdx(uv), uvY = dFdy(uv);
    vec3 alongX = dFdx(eyeOffset), alongY = dFdy(eyeOffset);
    vec3 n = dot(worldNormal, worldNormal) > 1e-12 ? safeNormalize(worldNormal) : side * safeNormalize(cross(alongX, alongY));
    vec3 t = worldTangent.xyz;
    float handedness = worldTangent.w;
    if (handedness == 0.0) {
        float flip = uvX.x * uvY.y < uvY.x * uvX.y ? -1.0 : 1.0;
        t = flip * (alongX * uvY.y - alongY * uvX.y);
        handedness = -flip * side;
    }
    t = safeNormalize(t - n * dot(n, t));
    vec3 bump = texture(normalMap, uv).xyz * 2.0 - 1.0;
    geometric = side * n;
    return side * safeNormalize(mat3(t * normalScale, cross(n, t) * sign(handedness) * normalScale, n) * bump);
}
#endif

void main() {
    float side = gl_FrontFacing ? 1.0 : -1.0;
    vec3 geometric = side * safeNormalize(worldNormal);
    vec3 toEye = orthographic > 0.5 ? -viewForward : -safeNormalize(eyeOffset);
    Surface s = Surface(tint, metallicFactor, roughnessFactor, 1.0, emissiveFactor, geometric,
                        eyeOffset + eyeHigh, toEye, vec2(0.0), vec2(0.0));
#ifdef BASE_MAP
    s.uv0 = uvSets.xy;
    s.uv1 = uvSets.zw;
    s.baseColor *= texture(baseColorMap, mapCoordinates(0, uvSets));
#endif
#ifdef ALL_MAPS
    vec4 packedFactors = texture(metallicRoughnessMap, mapCoordinates(1, uvSets));
    s.roughness *= packedFactors.g;
    s.metallic *= packedFactors.b;
    s.normal = mappedNormal(side, geometric);
    s.occlusion = mix(1.0, texture(occlusionMap, mapCoordinates(3, uvSets)).r, occlusionStrength);
    s.emissive *= texture(emissiveMap, mapCoordinates(4, uvSets)).rgb;
#endif
#ifdef CUSTOM_SURFACE
    surface(s);
#endif
#ifdef ALPHA_MASK
    if (s.baseColor.a < alphaCutoff) discard;
#endif
#ifdef EFFECTS
    if (alphaUsed == 0.0 && fadedOut()) discard;
    s.baseColor.a *= 1.0 - glow.w;
#endif
#ifdef SILHOUETTE
    // The slack is for a multisampled scene, whose depth is not from the pixel's centre.
    float depth = dot(eyeOffset, viewForward), slack = 0.01 + 0.002 * depth + fwidth(depth);
    bool shows = outline.w < 0.0 || depth < depthAtPixel(gl_FragCoord.xy) + slack;
    float reach = abs(outline.w) + 1.0;
    fragment = vec4(outline.rgb, shows ? reach * reach : -1.0);
#elif !defined(DEPTH_ONLY)
#ifdef UNLIT
    vec3 light = s.baseColor.rgb;
#else
    vec3 light = shade(s, geometric) + s.emissive;
#endif
    light = withEffects(light);
#ifdef FOG
    light = mix(light, fogColor * alphaCoverage, fogCover(eyeOffset));
#endif
    float alpha = mix(1.0, saturate(s.baseColor.a), alphaUsed);
    fragment = vec4(present(light), alphaCoverage) * alpha;
#endif
}
