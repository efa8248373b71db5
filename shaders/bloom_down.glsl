// Halves the picture with the five taps of Bjorge's dual filter (2015).
#include "view.glsl"
#include "fullscreen.glsl"
#ifdef FRAGMENT
uniform sampler2D source;

// tap limits single bright pixels, which would flicker.
vec3 tap(vec2 offset) {
    vec3 c = textureLod(source, screenUV + offset / vec2(textureSize(source, 0)), 0.0).rgb;
    return c * min(1.0, 64.0 / max(max3(c), 1.0));
}

void main() {
    fragment = vec4((4.0 * tap(vec2(0)) + tap(vec2(1, 1)) + tap(vec2(-1, 1)) + tap(vec2(1, -1)) + tap(vec2(-1, -1))) / 8.0, 1.0);
}
#endif
