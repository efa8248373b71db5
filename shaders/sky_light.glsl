#include "environment.glsl"
#include "equirectangular.glsl"
#include "output.glsl"

uniform sampler2D source;

// skyAt returns what the target stores for a point of the screen.
vec3 skyAt(vec2 screenUV) {
    // An orthographic view would see one direction only, so it is given a narrow lens's sky.
    vec2 extent = orthographic > 0.5 ? halfExtent * (0.3 / halfExtent.y) : halfExtent;
    vec2 across = (screenUV * 2.0 - 1.0) * extent;
    vec3 direction = normalize(viewForward + viewRight * across.x + viewUp * across.y);
#ifdef ENVIRONMENT_MAP
    vec3 light = environmentIntensity * textureLod(source, equirectangular(turnToEnvironment(direction)), 0.0).rgb;
#else
    float away = 1.0 - dot(direction, sunDirection[0].xyz);
    float sun = 0.12 / (1.0 + 300.0 * away) * saturate(1.0 - 4.0 * away);
#ifndef NO_SUN_DISC
    sun += 8.0 * saturate((1.6e-4 - away) * 2e4);
#endif
    vec3 light = skyGradient(direction.y) + sunColor[0].rgb * (sun * saturate(direction.y * 60.0));
#endif
#ifdef FOG
    // Even fog would hide all of the sky, so it is seen through a layer 20 m deep.
    light = mix(light, fogColor, fogCover(direction * min(farPlane, 20.0 / max(direction.y, 1e-3))));
#endif
    return present(mix(light, background.rgb, background.a));
}
