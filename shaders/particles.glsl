// Particles, one to an instance; or with RIBBON, one strip.
#include "view.glsl"
uniform vec4 params[4]; // the flipbook's columns and rows, 0 if additive, and the metres of softness
#ifdef VERTEX
layout(location = 0) in vec4 inPlace; // from the eye, and the size
layout(location = 1) in vec4 inColor;
layout(location = 2) in vec4 inStretch; // and the frame; or a ribbon's texture coordinates
layout(location = 3) in float inRotation;
out vec2 corner;
#ifdef RIBBON
out vec4 tint, place;
#else
flat out vec4 tint, place; // with the frame in w
#endif

void main() {
    tint = inColor;
#ifdef RIBBON
    corner = vec2(inStretch.x - 0.5, 0.5 - inStretch.y);
    place = vec4(inPlace.xyz, 0.0);
    gl_Position = viewProjection * vec4(inPlace.xyz, 1.0);
#else
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5;
    float c = cos(inRotation), s = sin(inRotation);
    vec2 across = mat2(c, s, -s, c) * corner * inPlace.w;
    // The stretch as the camera sees it, in the plane of the particle.
    vec3 ray = orthographic > 0.5 ? viewForward : inPlace.xyz / dot(inPlace.xyz, viewForward);
    vec3 seen = inStretch.xyz - ray * dot(inStretch.xyz, viewForward);
    vec2 stretch = vec2(dot(seen, viewRight), dot(seen, viewUp));
    if (dot(stretch, stretch) > 1e-12) {
        vec2 up = normalize(stretch);
        across = (vec2(up.y, -up.x) * corner.x + up * corner.y) * inPlace.w + stretch * corner.y;
    }
    place = vec4(inPlace.xyz, inStretch.w);
    gl_Position = viewProjection * vec4(inPlace.xyz + viewRight * across.x + viewUp * across.y, 1.0);
#endif
}
#else
#include "depth.glsl"
#include "environment.glsl"
#include "output.glsl"
in vec2 corner;
#ifdef RIBBON
in vec4 tint, place;
#else
flat in vec4 tint, place;
#endif
out vec4 fragment;
uniform sampler2D source;

void main() {
#ifdef BASE_MAP
    // Half a texel in from the cell's edges, so that its neighbours do not bleed in.
    vec2 cells = params[0].xy, edge = 0.5 - min(0.5 * cells / vec2(textureSize(source, 0)), 0.5);
    vec2 inCell = vec2(corner.x, -corner.y);
    int frame = int(max(place.w, 0.0)) % int(cells.x * cells.y), columns = int(cells.x);
    vec2 uv = (vec2(frame % columns, frame / columns) + 0.5 + clamp(inCell, -edge, edge)) / cells;
    vec4 color = tint * textureGrad(source, uv, dFdx(inCell) / cells, dFdy(inCell) / cells);
#elif defined(RIBBON)
    vec4 color = vec4(tint.rgb, tint.a * saturate(3.0 - 6.0 * abs(corner.y)));
#else
    float inside = saturate(1.0 - 4.0 * dot(corner, corner));
    vec4 color = vec4(tint.rgb, tint.a * inside * inside);
#endif
#ifdef SOFT_EDGES
    color.a *= saturate((depthAtPixel(gl_FragCoord.xy) - dot(place.xyz, viewForward)) / params[0].w);
#endif
    float coverage = params[0].z;
    fragment = vec4(present(mix(color.rgb, fogColor * coverage, fogCover(place.xyz))), coverage) * saturate(color.a);
}
#endif
