// Blurs an equirectangular map into one face of one level of a cube, by GGX importance sampling.
// Each sample reads the mipmap that matches its solid angle (Colbert and Krivanek 2007).
#include "view.glsl"
#include "fullscreen.glsl"
#ifdef FRAGMENT
#include "equirectangular.glsl"

uniform sampler2D source;
uniform vec4 params[4]; // the face's u, v and normal axes; then roughness, samples and the face's side

void main() {
    vec3 n = normalize(mat3(params[0].xyz, params[1].xyz, params[2].xyz) * vec3(screenUV * 2.0 - 1.0, 1.0));
    vec3 t = normalize(cross(abs(n.y) < 0.99 ? vec3(0, 1, 0) : vec3(1, 0, 0), n));
    mat3 frame = mat3(t, cross(n, t), n);
    float a2 = max(pow(params[3].x, 4.0), 1e-6), samples = params[3].y;
    vec2 size = vec2(textureSize(source, 0));
    float sourceAngle = 4.0 * PI / (size.x * size.y), faceAngle = 2.0 / (params[3].z * params[3].z);
    vec4 sum = vec4(0.0);
    for (float i = 0.0; i < samples; i++) {
        float u = i / samples, turn = 2.0 * PI * fract(i * 0.61803398875);
        float cos2 = (1.0 - u) / (1.0 + (a2 - 1.0) * u);
        vec3 halfway = vec3(sqrt(max(1.0 - cos2, 0.0)) * vec2(cos(turn), sin(turn)), sqrt(cos2));
        vec3 toLight = reflect(vec3(0, 0, -1), halfway);
        float spread = 1.0 - cos2 + cos2 * a2, angle = 4.0 * PI * spread * spread / (a2 * samples);
        float level = 0.5 * log2(max(2.0 * angle, faceAngle) / sourceAngle);
        sum += vec4(textureLod(source, equirectangular(frame * toLight), level).rgb, 1.0) * max(toLight.z, 0.0);
    }
    fragment = vec4(min(sum.rgb / sum.a, 60000.0), 1.0);
}
#endif
