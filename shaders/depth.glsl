uniform sampler2D depthMap;

// depthAtPixel is how far along the view the opaque scene is, in metres, at a pixel from the bottom left.
float depthAtPixel(vec2 pixel) {
    return linearDepth(texelFetch(depthMap, clamp(ivec2(pixel), ivec2(0), ivec2(resolution) - 1), 0).r);
}

// eyeOffsetAt is the point, from the eye, that shows at a pixel and is so far along the view.
vec3 eyeOffsetAt(vec2 pixel, float depth) {
    vec2 across = (pixel * pixelSize * 2.0 - 1.0) * halfExtent * mix(depth, 1.0, orthographic);
    return viewRight * across.x + viewUp * across.y + viewForward * depth;
}
