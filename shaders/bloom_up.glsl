// Doubles the picture through a tent filter, to be blended over the next larger level.
#include "view.glsl"
#include "fullscreen.glsl"
#ifdef FRAGMENT
uniform sampler2D source;

vec3 tap(vec2 offset) { return textureLod(source, screenUV + 0.6 * offset / vec2(textureSize(source, 0)), 0.0).rgb; }

void main() {
    const float share = 0.7; // of the wider levels
    fragment = vec4((tap(vec2(1, 1)) + tap(vec2(-1, 1)) + tap(vec2(1, -1)) + tap(vec2(-1, -1))) / 4.0, 1.0) * share;
}
#endif
