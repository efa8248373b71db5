// Each instance is a box. What the scene's depth puts inside it is painted over, and lit as a mesh would be.
#include "view.glsl"
#ifdef VERTEX
layout(location = 0) in vec4 inRow0; // of the box's matrix, from the eye
layout(location = 1) in vec4 inRow1;
layout(location = 2) in vec4 inRow2;
layout(location = 3) in vec4 inColor;
layout(location = 4) in vec4 inGlow; // and the roughness
flat out mat3 intoBox;
flat out vec3 centre;
flat out vec4 tint, glow;

// The bits of a corner are its x, y and z.
const int corners[36] = int[36](0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6);

void main() {
    mat3 axes = transpose(mat3(inRow0.xyz, inRow1.xyz, inRow2.xyz));
    int corner = corners[gl_VertexID];
    // Turning a mirrored box inside out keeps its far faces the ones that are drawn.
    vec3 local = (vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5) * sign(determinant(axes));
    intoBox = inverse(axes);
    centre = vec3(inRow0.w, inRow1.w, inRow2.w);
    tint = inColor;
    glow = inGlow;
    gl_Position = viewProjection * vec4(centre + axes * local, 1.0);
}
#else
flat in mat3 intoBox;
flat in vec3 centre;
flat in vec4 tint, glow;
out vec4 fragment;
uniform sampler2D source;
vec3 eyeOffset;
#include "surface.glsl"
#include "depth.glsl"
#include "environment.glsl"
#include "output.glsl"
#include "shadows.glsl"
#include "lighting.glsl"

// slope is the step to the next pixel's point. It takes the flatter side, so that a silhouette does not bend it.
vec3 slope(vec2 along, float depth) {
    vec2 pixel = gl_FragCoord.xy;
    float ahead = depthAtPixel(pixel + along), behind = depthAtPixel(pixel - along);
    bool first = dot(pixel, along) < 1.0, last = dot(resolution - pixel, along) < 1.0;
    return first || !last && abs(ahead - depth) < abs(behind - depth) ? eyeOffsetAt(pixel + along, ahead) - eyeOffset
                                                                      : eyeOffset - eyeOffsetAt(pixel - along, behind);
}

void main() {
    float depth = depthAtPixel(gl_FragCoord.xy);
    eyeOffset = eyeOffsetAt(gl_FragCoord.xy, depth);
    vec3 local = intoBox * (eyeOffset - centre);
    if (max3(abs(local)) > 0.5) discard;
    vec3 alongX = slope(vec2(1.0, 0.0), depth), alongY = slope(vec2(0.0, 1.0), depth);
    vec3 normal = safeNormalize(cross(alongX, alongY));
#ifdef BASE_MAP
    vec4 picture = textureGrad(source, local.xz + 0.5, (intoBox * alongX).xz, (intoBox * alongY).xz);
#else
    vec4 picture = vec4(1.0, 1.0, 1.0, 1.0 - smoothstep(0.42, 0.5, length(local.xz)));
#endif
    // It fades on surfaces that it would smear across, and towards the ends of the box.
    float facing = dot(normal, safeNormalize(transpose(intoBox)[1]));
    float alpha = saturate(picture.a * tint.a) * smoothstep(0.15, 0.4, facing) * (1.0 - smoothstep(0.4, 0.5, abs(local.y)));
    vec3 toEye = orthographic > 0.5 ? -viewForward : -safeNormalize(eyeOffset);
    Surface s = Surface(picture * tint, 0.0, glow.w, 1.0, vec3(0.0), normal, eyeOffset + eyeHigh, toEye, vec2(0.0), vec2(0.0));
    vec3 light = shade(s, normal) + glow.rgb * picture.rgb;
    fragment = vec4(present(mix(light, fogColor, fogCover(eyeOffset))), 1.0) * alpha;
}
#endif
