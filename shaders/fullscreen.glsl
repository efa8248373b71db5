// One triangle on the far plane covers the viewport.
#ifdef VERTEX
out vec2 screenUV;

void main() {
    screenUV = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(screenUV * 2.0 - 1.0, 1.0, 1.0);
}
#else
in vec2 screenUV;
out vec4 fragment;
#endif
