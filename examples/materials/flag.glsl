void vertex(inout Vertex v) {
    float reach = 0.18 * v.uv0.x, phase = 9.0 * v.uv0.x - 4.0 * time;
    v.position.y += reach * sin(phase);
    v.normal = normalize(vec3(-3.75 * reach * cos(phase), 1.0, 0.0));
}

void surface(inout Surface s) {
    s.baseColor.rgb = fract(s.uv0.y * 2.5) < 0.5 ? vec3(0.7, 0.05, 0.04) : vec3(0.9);
}
