#include "view.glsl"
uniform vec4 params[4]; // the size of a pixel in clip space; and 1 if the image is read as linear light
#ifdef VERTEX
layout(location = 0) in vec4 inPlace; // pixels, and texture coordinates
layout(location = 1) in vec4 inColor;
out vec2 uv;
out vec4 tint;

void main() {
    uv = inPlace.zw;
    tint = inColor;
    gl_Position = vec4(inPlace.xy * params[0].xy + vec2(-1.0, 1.0), 0.0, 1.0);
}
#else
in vec2 uv;
in vec4 tint;
out vec4 fragment;
uniform sampler2D source;

void main() {
    vec4 color = texture(source, uv);
    if (params[0].z > 0.5) color.rgb = encodeSRGB(color.rgb);
    color *= tint;
    fragment = vec4(color.rgb, 1.0) * color.a;
}
#endif
