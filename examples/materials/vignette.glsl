vec3 post(vec2 uv) { return sceneColor(uv) * (1.0 - 0.7 * smoothstep(0.3, 0.75, distance(uv, vec2(0.5)))); }
