// Rough non-metals for a software rasteriser, which shades a whole block of pixels for even the
// smallest triangle: as much as can be is done at the vertices. The output is encoded as sRGB.
#define DIRECT
#include "view.glsl"
#include "material.glsl"
#include "environment.glsl"
#include "output.glsl"
#include "effects.glsl"

#if defined(BASE_MAP) || defined(SUN_SHADOWS) || defined(FOG)
#define FINISH_AT_PIXELS
VARYING vec3 albedo, ambient;
VARYING float sunCosine;
#else
VARYING vec3 finished;
#endif
#ifdef BASE_MAP
VARYING vec2 uv;
#endif
#if defined(SUN_SHADOWS) || defined(FOG)
VARYING vec3 eyeOffset;
#endif
#ifdef SUN_SHADOWS
VARYING vec3 shadowNormal;
#endif

// A rough coat reflects about this share of all light, whatever the colour beneath.
const float coat = 0.035;

vec3 reflected(vec3 albedo, vec3 ambient, float sun) {
    return withEffects(mix(albedo, vec3(1.0), coat) * (ambient + sunColor[0].rgb * (max(sun, 0.0) / PI)) + emissiveFactor);
}

#ifdef VERTEX
#include "placement.glsl"

void main() {
    Placed p = place();
#ifdef FINISH_AT_PIXELS
    albedo = p.color.rgb;
    ambient = matteLight(p.normal);
    sunCosine = dot(p.normal, sunDirection[0].xyz);
#else
    finished = quickSRGB(present(reflected(p.color.rgb, matteLight(p.normal), dot(p.normal, sunDirection[0].xyz))));
#endif
#ifdef BASE_MAP
    uv = mapCoordinates(0, p.uvSets);
#endif
#if defined(SUN_SHADOWS) || defined(FOG)
    eyeOffset = p.eyeOffset;
#endif
#ifdef SUN_SHADOWS
    shadowNormal = alongShadowAxes(p.normal);
#endif
}
#else
#include "shadows.glsl"
uniform sampler2D baseColorMap;
out vec4 fragment;

void main() {
#ifdef FINISH_AT_PIXELS
    vec3 color = albedo;
    float sun = sunCosine;
#ifdef BASE_MAP
    color *= texture(baseColorMap, uv).rgb;
#endif
#ifdef SUN_SHADOWS
    sun *= sunShadow(alongShadowAxes(eyeOffset), shadowNormal);
#endif
    color = reflected(color, ambient, sun);
#ifdef FOG
    color = mix(color, fogColor, fogCover(eyeOffset));
#endif
    fragment = vec4(asEncoded(quickSRGB(present(color))), 1.0);
#else
    fragment = vec4(asEncoded(finished), 1.0);
#endif
#ifdef EFFECTS
    if (fadedOut()) discard;
#endif
}
#endif
