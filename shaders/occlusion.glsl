// Ambient occlusion from depth alone, after McGuire et al., "Scalable Ambient Obscurance" (2012).
// It writes the open share, and the depth for the blur.
#include "view.glsl"
#include "fullscreen.glsl"
#ifdef FRAGMENT
uniform sampler2D depthMap;

const int samples = 12;

vec3 viewPosition(ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), ivec2(resolution) - 1);
    float depth = linearDepth(texelFetch(depthMap, pixel, 0).r);
    return vec3(((vec2(pixel) + 0.5) * pixelSize * 2.0 - 1.0) * halfExtent * mix(depth, 1.0, orthographic), -depth);
}

// slope takes the flatter side, so that a silhouette does not bend the normal.
vec3 slope(vec3 centre, ivec2 pixel, ivec2 along) {
    vec3 ahead = viewPosition(pixel + along) - centre, behind = centre - viewPosition(pixel - along);
    bool useAhead = dot(behind, behind) == 0.0 || dot(ahead, ahead) > 0.0 && abs(ahead.z) < abs(behind.z);
    return useAhead ? ahead : behind;
}

void main() {
    ivec2 cell = ivec2(gl_FragCoord.xy), pixel = min(cell * 2, ivec2(resolution) - 1);
    vec3 centre = viewPosition(pixel);
    vec3 normal = safeNormalize(cross(slope(centre, pixel, ivec2(1, 0)), slope(centre, pixel, ivec2(0, 1))));
    float metresPerPixel = 2.0 * halfExtent.y * pixelSize.y * mix(-centre.z, 1.0, orthographic);
    float reach = min(0.9 / metresPerPixel, 0.1 * resolution.y), radius = reach * metresPerPixel;
    // The pattern repeats every 4x4 cells, which the blur averages exactly.
    float phase = float((cell.x & 3) * 4 + (cell.y & 3)) / 16.0;
    float hidden = 0.0;
    for (int i = 0; i < samples; i++) {
        float turn = float(i) * 2.39996323 + phase * 2.0 * PI, along = (float(i) + fract(phase * 7.0)) / float(samples);
        vec3 to = viewPosition(pixel + ivec2(vec2(cos(turn), sin(turn)) * (1.5 + along * reach))) - centre;
        hidden += saturate(dot(safeNormalize(to), normal) - 0.12) * saturate(1.0 - dot(to, to) / (2.0 * radius * radius));
    }
    fragment = vec4(saturate(1.0 - 2.6 * hidden / float(samples)), -centre.z, 0.0, 1.0);
}
#endif
