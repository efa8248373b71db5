#include "view.glsl"
#include "fullscreen.glsl"
#ifdef FRAGMENT
#include "sky_light.glsl"

void main() { fragment = vec4(skyAt(screenUV), 1.0); }
#endif
