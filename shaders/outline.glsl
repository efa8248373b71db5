// Widens silhouettes by a disc, in two passes: along rows with SILHOUETTE, and then along columns.
// Alpha is the outline's width squared, less the distance squared, so one pass can carry on from the other.
// In the mask it is 0 outside every silhouette, and negative where one is hidden.
#include "view.glsl"
#include "fullscreen.glsl"
#ifdef FRAGMENT
#include "output.glsl"
uniform sampler2D source, silhouettes;
uniform vec4 params[4]; // the reach in pixels

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#ifdef SILHOUETTE
    const ivec2 along = ivec2(1, 0);
#else
    const ivec2 along = ivec2(0, 1);
    if (texelFetch(silhouettes, pixel, 0).a != 0.0) discard;
#endif
    vec4 best = vec4(0.0);
    int reach = int(params[0].x);
    for (int i = -reach; i <= reach; i++) {
        vec4 there = texelFetch(source, clamp(pixel + i * along, ivec2(0), ivec2(resolution) - 1), 0);
        there.a -= float(i * i);
        if (there.a > best.a) best = there;
    }
#ifdef SILHOUETTE
    fragment = best;
#else
    // Near the edge, alpha is about twice the width times the distance from it.
    fragment = vec4(present(best.rgb / exposure), 1.0) * saturate(best.a / (2.0 * params[0].x - 3.0));
#endif
}
#endif
