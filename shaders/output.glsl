// The Khronos PBR Neutral curve, with a lighter toe: its own assumes a studio, and crushes shade.
vec3 neutralCurve(vec3 c) {
    const float knee = 0.76, room = 1.0 - knee, toe = 0.016;
    float darkest = min(min(c.r, 2.0 * toe), min(c.g, c.b));
    c -= darkest - darkest * darkest / (4.0 * toe);
    float peak = max(max3(c), knee);
    float fitted = 1.0 - room * room / (peak + room - knee);
    return mix(vec3(fitted), c * (fitted / peak), 1.0 / (0.15 * (peak - fitted) + 1.0));
}

// Narkowicz's fit to the ACES curve.
vec3 filmicCurve(vec3 c) {
    c *= 0.7;
    return c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14);
}

vec3 toneMap(vec3 c) { return toneMapKind == 0 ? neutralCurve(c) : toneMapKind == 1 ? filmicCurve(c) : c; }

// present turns scene light into what the target stores.
vec3 present(vec3 light) {
    vec3 exposed = clamp(light * exposure, 0.0, 60000.0); // the most that a half float holds
#ifdef DIRECT
    return saturate(toneMap(exposed));
#else
    return exposed;
#endif
}
