// Copies an sRGB picture to a target of plain bytes. Reading it decodes it, so it is encoded again.
#include "view.glsl"
#include "fullscreen.glsl"
#ifdef FRAGMENT
uniform sampler2D source;

void main() { fragment = vec4(encodeSRGB(texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb), 1.0); }
#endif
