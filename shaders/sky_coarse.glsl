// The built-in sky, worked out at the vertices of a grid: each instance is one row. The output is
// encoded as sRGB.
#define DIRECT
#define NO_SUN_DISC
#include "view.glsl"
#ifdef VERTEX
#include "sky_light.glsl"
out vec3 color;

void main() {
    vec2 screenUV = vec2(gl_VertexID >> 1, gl_InstanceID + (gl_VertexID & 1)) / vec2(24.0, 32.0);
    color = quickSRGB(skyAt(screenUV));
    gl_Position = vec4(screenUV * 2.0 - 1.0, 1.0, 1.0);
}
#else
in vec3 color;
out vec4 fragment;

void main() { fragment = vec4(asEncoded(color), 1.0); }
#endif
