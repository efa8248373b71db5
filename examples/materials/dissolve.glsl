void surface(inout Surface s) {
    vec3 p = 6.0 * s.position;
    float left = dot(sin(p), cos(p.yzx)) + 0.7 + 0.8 * sin(time);
    s.baseColor.a = step(0.0, left); // cut out by the material's alpha mask, from the shadow too
    s.emissive = params[0].rgb * (1.0 - smoothstep(0.0, 0.15, left));
}
