// The frame around a game's own post(). Its coordinates run from (0, 0) at the top left.
#include "view.glsl"
#include "fullscreen.glsl"
#ifdef FRAGMENT
uniform sampler2D source, depthMap, input0, input1;
uniform vec4 params[4];

vec3 sceneColor(vec2 uv) { return textureLod(source, vec2(uv.x, 1.0 - uv.y), 0.0).rgb; }

// sceneDepth is in metres along the view.
float sceneDepth(vec2 uv) { return linearDepth(textureLod(depthMap, vec2(uv.x, 1.0 - uv.y), 0.0).r); }

vec3 post(vec2 uv);

void main() {
    vec2 uv = vec2(screenUV.x, 1.0 - screenUV.y);
#ifdef CUSTOM_POST
    vec3 color = post(uv);
#else
    vec3 color = sceneColor(uv);
#endif
#ifdef DIRECT
    color = asEncoded(encodeSRGB(color));
#endif
    fragment = vec4(clamp(color, 0.0, 60000.0), 1.0);
}
#endif
