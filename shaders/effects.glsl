// An instance's own flash, glow, fade and outline: three texels for each, as instances.Effect has them.
#ifdef EFFECTS
flat VARYING vec4 flash; // and its share
flat VARYING vec4 glow;  // and how far it has faded
#endif
#ifdef SILHOUETTE
flat VARYING vec4 outline; // and its width in pixels, which is negative if it shows through walls
#endif

#ifdef VERTEX
uniform sampler2D effects;

void readEffects(int slot) {
#ifdef EFFECTS
    flash = texelFetch(effects, element(3 * slot), 0);
    glow = texelFetch(effects, element(3 * slot + 1), 0);
    glow.w = shadowPass > 0.5 ? max(glow.w, 0.0) : abs(glow.w);
#endif
#ifdef SILHOUETTE
    outline = texelFetch(effects, element(3 * slot + 2), 0);
    outline.w = sign(outline.w) * max(abs(outline.w) * resolution.y / 720.0, 1.0);
#endif
}
#elif defined(EFFECTS)
// fadedOut picks pixels by an 8x8 Bayer matrix, which spreads any share of them evenly.
bool fadedOut() {
    int y = int(gl_FragCoord.y), x = int(gl_FragCoord.x) ^ y;
    int rank = (x & 1) << 5 | (y & 1) << 4 | (x & 2) << 2 | (y & 2) << 1 | (x & 4) >> 1 | (y & 4) >> 2;
    return glow.w * 64.0 > float(rank) + 0.5;
}
#endif

vec3 withEffects(vec3 light) {
#ifdef EFFECTS
    return mix(light + glow.rgb, flash.rgb / exposure, flash.w);
#else
    return light;
#endif
}
