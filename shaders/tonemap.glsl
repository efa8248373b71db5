#include "view.glsl"
#include "fullscreen.glsl"
#ifdef FRAGMENT
#include "output.glsl"
uniform sampler2D source, bloomMap;

void main() {
    vec3 light = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb;
    if (bloomShare > 0.0) light = mix(light, textureLod(bloomMap, screenUV, 0.0).rgb, bloomShare);
    // The noise hides banding in the sky.
    fragment = vec4(asEncoded(encodeSRGB(toneMap(light)) + (pixelNoise(gl_FragCoord.xy) - 0.5) * (0.9 / 255.0)), 1.0);
}
#endif
