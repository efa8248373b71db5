#include "view.glsl"
#ifdef VERTEX
layout(location = 0) in vec4 inPlace; // from the eye, and 1 if on top
layout(location = 1) in vec4 inColor;
flat out vec4 tint;

void main() {
    tint = inColor;
    // Pulled a little towards the eye, so that a line on a surface shows.
    vec3 pull = orthographic > 0.5 ? viewForward * 0.01 : inPlace.xyz * 0.002;
    gl_Position = viewProjection * vec4(inPlace.xyz - pull, 1.0);
    if (inPlace.w > 0.5) gl_Position.z = -0.999 * gl_Position.w;
}
#else
#include "output.glsl"
flat in vec4 tint;
out vec4 fragment;

void main() { fragment = vec4(present(tint.rgb / exposure), 1.0) * saturate(tint.a); }
#endif
