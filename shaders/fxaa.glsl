// Blurs along each edge, in the manner of the console form of Lottes's FXAA (2009).
#include "view.glsl"
#include "fullscreen.glsl"
#ifdef FRAGMENT
uniform sampler2D source;

vec3 tap(vec2 offset) { return textureLod(source, screenUV + offset * pixelSize, 0.0).rgb; }

float luma(vec3 c) { return sqrt(dot(c, vec3(0.299, 0.587, 0.114))); }

void main() {
    vec3 color = tap(vec2(0.0));
    vec4 corners = vec4(luma(tap(vec2(-0.5, -0.5))), luma(tap(vec2(0.5, -0.5))), luma(tap(vec2(-0.5, 0.5))), luma(tap(vec2(0.5, 0.5))));
    float darkest = min(luma(color), -max(max3(-corners.xyz), -corners.w));
    float brightest = max(luma(color), max(max3(corners.xyz), corners.w));
    if (brightest - darkest > max(0.04, 0.125 * brightest)) {
        vec2 gradient = vec2(dot(corners, vec4(-1, 1, -1, 1)), dot(corners, vec4(-1, -1, 1, 1)));
        vec2 along = safeNormalize(vec3(-gradient.y, gradient.x, 0.0)).xy;
        // An edge close to an axis has long steps, and needs a longer reach.
        vec2 far = clamp(along / (8.0 * min(abs(along.x), abs(along.y)) + 1e-3), -2.0, 2.0) * 2.0;
        vec3 narrow = 0.5 * (tap(-0.5 * along) + tap(0.5 * along));
        vec3 wide = 0.5 * narrow + 0.25 * (tap(-far) + tap(far));
        color = luma(wide) < darkest || luma(wide) > brightest ? narrow : wide;
    }
    fragment = vec4(asEncoded(encodeSRGB(color)), 1.0);
}
#endif
