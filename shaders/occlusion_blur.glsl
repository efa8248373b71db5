// Averages 4x4 cells of ambient occlusion, leaving out those at another depth.
#include "view.glsl"
#include "fullscreen.glsl"
#ifdef FRAGMENT
uniform sampler2D source;

void main() {
    ivec2 cell = ivec2(gl_FragCoord.xy), last = textureSize(source, 0) - 1;
    float depth = texelFetch(source, cell, 0).g;
    vec2 sum = vec2(0.0);
    for (int y = -2; y < 2; y++) {
        for (int x = -2; x < 2; x++) {
            vec2 other = texelFetch(source, clamp(cell + ivec2(x, y), ivec2(0), last), 0).rg;
            sum += vec2(other.r, 1.0) * (1e-4 + saturate(1.5 - 20.0 * abs(other.g - depth) / depth));
        }
    }
    fragment = vec4(sum.x / sum.y, depth, 0.0, 1.0);
}
#endif
