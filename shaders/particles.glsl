#include "view.glsl"
#ifdef VERTEX
layout(location = 0) in vec4 inPlace; // from the eye, and the size
layout(location = 1) in vec4 inColor;
layout(location = 2) in vec2 inStyle; // the rotation, and 0 if additive
out vec2 corner;
flat out vec4 tint;
flat out vec4 place; // with 0 in w if additive

void main() {
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5;
    float c = cos(inStyle.x), s = sin(inStyle.x);
    vec2 across = mat2(c, s, -s, c) * corner * inPlace.w;
    tint = inColor;
    place = vec4(inPlace.xyz, inStyle.y);
    gl_Position = viewProjection * vec4(inPlace.xyz + viewRight * across.x + viewUp * across.y, 1.0);
}
#else
#include "environment.glsl"
#include "output.glsl"
in vec2 corner;
flat in vec4 tint;
flat in vec4 place;
out vec4 fragment;
uniform sampler2D source;

void main() {
#ifdef BASE_MAP
    vec4 color = tint * texture(source, vec2(0.5 + corner.x, 0.5 - corner.y));
#else
    float inside = saturate(1.0 - 4.0 * dot(corner, corner));
    vec4 color = vec4(tint.rgb, tint.a * inside * inside);
#endif
    fragment = vec4(present(mix(color.rgb, fogColor * place.w, fogCover(place.xyz))), place.w) * saturate(color.a);
}
#endif
