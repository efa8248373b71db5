layout(std140) uniform Lighting {
    vec4 sunDirection[4]; // towards each directional light
    vec4 sunColor[4];
    vec4 shadowAxes[3];   // of the first one's shadow maps
    // One cascade in each component. Centres are along shadowAxes, from the eye.
    vec4 cascadeX, cascadeY, cascadeZ, cascadeInverseRadius;
    vec4 skyZenith, skyHorizon, skyGround;
    vec4 background;
    vec4 harmonics[9];    // of the light on a matte surface
    vec3 fogColor;
    float fogDensity;     // at the eye's height
    vec2 environmentTurn; // cosine and sine
    float environmentIntensity;
    float fogFalloff;
    vec2 clusterSlices;   // scale and offset, from log2 of depth
    float cascadeTexel;   // as a fraction of the map
    float lightShadowTexel;
    int sunCount;
    int lastCascade;
};

// skyGradient has a twin in Go, which integrates it.
vec3 skyGradient(float y) {
    float haze = 1.0 - abs(y);
    haze *= haze;
    haze *= haze;
    return y > 0.0 ? mix(skyZenith.rgb, skyHorizon.rgb, haze) : mix(skyGround.rgb, skyHorizon.rgb, haze * haze);
}

vec3 alongShadowAxes(vec3 v) { return v * mat3(shadowAxes[0].xyz, shadowAxes[1].xyz, shadowAxes[2].xyz); }

vec3 turnToEnvironment(vec3 d) {
    return vec3(environmentTurn.x * d.x - environmentTurn.y * d.z, d.y, environmentTurn.y * d.x + environmentTurn.x * d.z);
}

// matteLight is the light that a white matte surface returns from the environment.
vec3 matteLight(vec3 n) {
#ifdef ENVIRONMENT_MAP
    n = turnToEnvironment(n);
    return max(harmonics[0].rgb + n.y * (harmonics[1].rgb + n.y * harmonics[2].rgb)
        + n.x * (harmonics[3].rgb + n.y * harmonics[4].rgb + n.z * harmonics[5].rgb)
        + n.z * (harmonics[6].rgb + n.y * harmonics[7].rgb) + (n.x * n.x - n.z * n.z) * harmonics[8].rgb, 0.0);
#else
    return harmonics[0].rgb + n.y * (harmonics[1].rgb + n.y * harmonics[2].rgb);
#endif
}

// fogCover returns the share of a surface that fog hides, integrating its density along the ray.
float fogCover(vec3 position) {
#ifdef FOG
    float rise = clamp(position.y * fogFalloff, -60.0, 1e6);
    float thinning = abs(rise) > 1e-3 ? (1.0 - exp(-rise)) / rise : 1.0;
    return 1.0 - exp(-fogDensity * length(position) * thinning);
#else
    return 0.0;
#endif
}
