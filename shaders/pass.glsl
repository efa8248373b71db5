// The frame around a plugin's own pass().
#include "view.glsl"
layout(std140) uniform Pass {
    mat4 placement; // from the eye
    vec4 params[4];
};
uniform sampler2D input0, input1;

struct Vertex {
    vec3 position, normal;
    vec2 uv0, uv1;
    vec4 color;
    vec3 origin;
};

// Pixel is what pass() is told. Without a mesh, the surface is the scene's own.
struct Pixel {
    vec2 screen;        // from (0, 0) at the top left to (1, 1)
    vec3 position;      // of the surface, in the world
    float depth;        // of the surface, in metres along the view
    vec3 scenePosition; // of the opaque scene, in the world
    float sceneDepth;
    vec3 normal, toEye;
    vec2 uv0;
    vec4 color;
};

#ifdef FULL_SCREEN
#include "fullscreen.glsl"
#elif defined(VERTEX)
layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;
layout(location = 3) in vec2 inUV0;
layout(location = 4) in vec2 inUV1;
layout(location = 5) in vec4 inColor;
out vec3 eyeOffset, worldNormal;
out vec2 meshUV;
out vec4 tint;

void vertex(inout Vertex v);

void main() {
    Vertex v = Vertex(inPosition, inNormal, inUV0, inUV1, inColor, placement[3].xyz + eyeHigh);
#ifdef CUSTOM_VERTEX
    vertex(v);
#endif
    eyeOffset = (placement * vec4(v.position, 1.0)).xyz;
    worldNormal = transpose(inverse(mat3(placement))) * v.normal;
    meshUV = v.uv0;
    tint = v.color;
    gl_Position = viewProjection * vec4(eyeOffset, 1.0);
}
#else
in vec3 eyeOffset, worldNormal;
in vec2 meshUV;
in vec4 tint;
out vec4 fragment;
#endif

#ifdef FRAGMENT
#include "depth.glsl"
#include "environment.glsl"
#include "output.glsl"

float sceneDepth(vec2 screen) { return depthAtPixel(vec2(screen.x, 1.0 - screen.y) * resolution); }

vec4 pass(Pixel p);

void main() {
    vec2 screen = vec2(gl_FragCoord.x * pixelSize.x, 1.0 - gl_FragCoord.y * pixelSize.y);
    float behind = depthAtPixel(gl_FragCoord.xy);
    vec3 scene = eyeOffsetAt(gl_FragCoord.xy, behind);
#ifdef FULL_SCREEN
    vec3 eyeOffset = scene, normal = safeNormalize(cross(dFdx(scene), dFdy(scene)));
    vec2 meshUV = screen;
    vec4 tint = vec4(1.0);
#else
    vec3 normal = safeNormalize(gl_FrontFacing ? worldNormal : -worldNormal);
#endif
    vec3 toEye = orthographic > 0.5 ? -viewForward : -safeNormalize(eyeOffset);
    vec4 color = vec4(0.0);
#ifdef CUSTOM_PASS
    color = pass(Pixel(screen, eyeOffset + eyeHigh, dot(eyeOffset, viewForward), scene + eyeHigh, behind, normal, toEye, meshUV, tint));
#endif
    // The colour is premultiplied, and tone mapping needs it not to be.
    float alpha = saturate(color.a), share = max(alpha, min(max3(color.rgb), 1.0));
    vec3 light = mix(color.rgb, fogColor * alpha, fogCover(eyeOffset));
    fragment = vec4(present(light / max(share, 1e-4)) * share, alpha);
}
#endif
