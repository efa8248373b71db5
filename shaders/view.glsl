// Positions are relative to the eye, with the world's axes, so they stay small.
layout(std140) uniform View {
    mat4 viewProjection;
    vec3 eyeHigh;
    float time;
    vec3 eyeLow;
    float exposure;
    vec3 viewRight;
    float orthographic; // 1 or 0
    vec3 viewUp;
    int toneMapKind;
    vec3 viewForward;
    float bloomShare;
    vec2 halfExtent; // of what the lens sees; in perspective, at 1 m
    float nearPlane;
    float farPlane;
    vec2 resolution;
    vec2 pixelSize;
    float shadowPass; // 1 or 0
};

const float PI = 3.14159265359;

#define saturate(x) clamp(x, 0.0, 1.0)

// element turns an index into its texel of an array, which is laid out in rows of 2,048.
ivec2 element(int i) { return ivec2(i & 2047, i >> 11); }

// safeNormalize gives zero, not NaN, for zero.
vec3 safeNormalize(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-30)); }

float max3(vec3 v) { return max(v.x, max(v.y, v.z)); }

vec3 decodeSRGB(vec3 c) { return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c)); }

vec3 encodeSRGB(vec3 c) {
    c = saturate(c);
    return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

// quickDecodeSRGB avoids pow. It is exact at 0 and 1, and within a tenth of a step of 8-bit sRGB between.
vec3 quickDecodeSRGB(vec3 c) {
    vec3 x = c * (1.0 / 1.055) + 0.055 / 1.055, root = sqrt(x);
    return mix(c * (1.0 / 12.92), x * x * (1.0 + (1.0 - root) * (0.128 * root - 0.918)), greaterThan(c, vec3(0.04045)));
}

// quickSRGB is a least-squares fit to encodeSRGB, for c from 0 to 1. It is within 0.3/255.
vec3 quickSRGB(vec3 c) {
    vec3 root = sqrt(c);
    return mix(c * 12.92, 0.816588 * root + 0.312774 * sqrt(root) - 0.049667 * c - 0.080080, greaterThan(c, vec3(0.0031308)));
}

// asEncoded is what to write so that an sRGB target stores c as it is. WebGL cannot turn encoding off.
#ifdef GL_ES
#define asEncoded(c) decodeSRGB(saturate(c))
#else
#define asEncoded(c) (c)
#endif

// linearDepth turns a depth buffer's value into metres along the view.
float linearDepth(float depth) {
    float perspective = nearPlane * farPlane / mix(farPlane, nearPlane, depth);
    return mix(perspective, mix(nearPlane, farPlane, depth), orthographic);
}

// pixelNoise is Jimenez's interleaved gradient noise, from 0 to 1.
float pixelNoise(vec2 pixel) { return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715)))); }
