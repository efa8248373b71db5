uniform sampler2DArrayShadow sunShadowMaps, lightShadowMaps;

// filterShadow returns the lit share around (u, v, layer, depth). Each tap is itself a 2x2 comparison.
float filterShadow(sampler2DArrayShadow maps, vec4 at, float texel) {
#ifdef SOFT_SHADOWS
    float lit = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            lit += texture(maps, at + vec4(x, y, 0, 0) * texel);
        }
    }
    return lit / 9.0;
#else
    vec4 across = vec4(0.4 * texel, 0.4 * texel, 0.0, 0.0);
    return 0.5 * (texture(maps, at - across) + texture(maps, at + across));
#endif
}

#ifdef SOFT_SHADOWS
const float normalOffset = 2.2; // texels; it must clear the filter's reach
#else
const float normalOffset = 1.5;
#endif

#ifdef SUN_SHADOWS
// cascadeShadow samples the cascade whose component of pick is 1.
float cascadeShadow(vec4 pick, vec3 position, vec3 normal) {
    vec3 centre = vec3(dot(pick, cascadeX), dot(pick, cascadeY), dot(pick, cascadeZ));
    vec3 at = (position - centre) * (0.5 * dot(pick, cascadeInverseRadius)) + 0.5;
    at += normal * (normalOffset * cascadeTexel);
    return filterShadow(sunShadowMaps, vec4(at.xy, dot(pick, vec4(0, 1, 2, 3)), at.z), cascadeTexel);
}

// sunShadow uses the finest cascade whose cube holds the point, and fades out at the last one's edge.
// Both vectors are along the shadow's axes.
float sunShadow(vec3 position, vec3 normal) {
    vec4 reach = max(max(abs(position.x - cascadeX), abs(position.y - cascadeY)), abs(position.z - cascadeZ)) * cascadeInverseRadius;
    vec4 outside = step(0.98, reach);
    vec4 pick = (1.0 - outside) * vec4(1.0, outside.x, outside.x * outside.y, outside.x * outside.y * outside.z);
    float lit = cascadeShadow(pick, position, normal);
    float edge = saturate((dot(pick, reach) - 0.86) / 0.12);
    if (dot(pick, vec4(0, 1, 2, 3)) > float(lastCascade) - 0.5) {
        lit = mix(lit, 1.0, edge);
    }
#ifdef SOFT_SHADOWS
    else if (edge > 0.0) {
        lit = mix(lit, cascadeShadow(vec4(0.0, pick.xyz), position, normal), edge);
    }
#endif
    return dot(pick, vec4(1.0)) > 0.5 ? lit : 1.0;
}
#endif

#ifdef MORE_LIGHTS
const float lightShadowNear = 0.05;

// lightShadow looks from a light along forward; with a zero right, it picks the face of a cube.
float lightShadow(vec3 fromLight, vec3 normal, vec3 forward, vec3 right, float tanHalfAngle, float range, float layer) {
    fromLight += normal * (2.0 * normalOffset * lightShadowTexel * tanHalfAngle * length(fromLight));
    if (dot(right, right) == 0.0) {
        vec3 size = abs(fromLight);
        vec3 axis = size.x >= max(size.y, size.z) ? vec3(1, 0, 0) : size.y >= size.z ? vec3(0, 1, 0) : vec3(0, 0, 1);
        forward = axis * sign(fromLight);
        right = axis.yzx;
        layer += dot(axis, vec3(0, 2, 4)) + (dot(axis, fromLight) < 0.0 ? 1.0 : 0.0);
    }
    float along = max(dot(fromLight, forward), lightShadowNear);
    vec2 uv = vec2(dot(fromLight, right), dot(fromLight, cross(right, forward))) * (0.5 / (along * tanHalfAngle)) + 0.5;
    float depth = range * (along - lightShadowNear) / (along * (range - lightShadowNear));
    return filterShadow(lightShadowMaps, vec4(uv, layer, depth), lightShadowTexel);
}
#endif
