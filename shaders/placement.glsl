layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;
layout(location = 2) in vec4 inTangent;
layout(location = 3) in vec2 inUV0;
layout(location = 4) in vec2 inUV1;
layout(location = 5) in vec4 inColor;
layout(location = 6) in uvec4 inJoints;
layout(location = 7) in vec4 inWeights;
// The instance's slot; or, if it deforms, where its entry in deformations starts.
layout(location = 8) in uint inInstance;

uniform usampler2D instances;
// An entry is (slot, joints, morphs, vertices), three rows for each joint, and then
// (first texel, weight, attributes) for each morph target in use.
uniform usampler2D deformations;
uniform sampler2D morphTargets;

void vertex(inout Vertex v);

// turnNormal multiplies by the inverse transpose, up to a positive factor, without dividing.
vec3 turnNormal(mat3 m, vec3 n) {
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return cofactors * (dot(m[0], cofactors[0]) < 0.0 ? -n : n);
}

#ifdef DEFORM
int deform(inout vec3 position, inout vec3 normal, inout vec3 tangent) {
    ivec4 entry = ivec4(texelFetch(deformations, element(int(inInstance)), 0));
    int firstJoint = int(inInstance) + 1, firstMorph = firstJoint + 3 * entry.y;
    for (int i = 0; i < entry.z; i++) {
        uvec4 morph = texelFetch(deformations, element(firstMorph + i), 0);
        int texel = int(morph.x) + gl_VertexID;
        float weight = uintBitsToFloat(morph.y);
        position += weight * texelFetch(morphTargets, element(texel), 0).xyz;
        if (morph.z > 1u) normal += weight * texelFetch(morphTargets, element(texel + entry.w), 0).xyz;
        if (morph.z > 2u) tangent += weight * texelFetch(morphTargets, element(texel + 2 * entry.w), 0).xyz;
    }
    if (entry.y > 0) {
        mat3x4 rows = mat3x4(0.0);
        ivec4 joints = firstJoint + 3 * min(ivec4(inJoints), entry.y - 1);
        for (int row = 0; row < 3; row++) {
            for (int k = 0; k < 4; k++) {
                rows[row] += inWeights[k] * uintBitsToFloat(texelFetch(deformations, element(joints[k] + row), 0));
            }
        }
        mat3 skin = transpose(mat3(rows));
        position = vec4(position, 1.0) * rows;
        normal = safeNormalize(turnNormal(skin, normal));
        tangent = skin * tangent;
    }
    return entry.x;
}
#endif

// Placed is a vertex in the world, with its colour.
struct Placed {
    vec3 eyeOffset, normal;
    vec4 tangent, color, uvSets;
};

// place also sets gl_Position.
Placed place() {
    Vertex v = Vertex(inPosition, inNormal, inUV0, inUV1, inColor, vec3(0.0));
    vec3 tangent = inTangent.xyz;
#ifdef DEFORM
    int record = 4 * deform(v.position, v.normal, tangent);
#else
    int record = 4 * int(inInstance);
#endif
    readEffects(record >> 2);
    ivec2 at = element(record); // a record never straddles two rows
    vec4 x = uintBitsToFloat(texelFetch(instances, at, 0));
    vec4 y = uintBitsToFloat(texelFetch(instances, at + ivec2(1, 0), 0));
    vec4 z = uintBitsToFloat(texelFetch(instances, at + ivec2(2, 0), 0));
    uvec4 last = texelFetch(instances, at + ivec2(3, 0), 0);
    mat3 model = mat3(x.xyz, y.xyz, z.xyz);
    v.origin = vec3(x.w, y.w, z.w);
    // The high parts cancel exactly, provided that the compiler keeps this order.
#ifdef GL_ES
    // It has no "precise", but does not reorder a sum across a clamp.
    vec3 origin = max(v.origin - eyeHigh, -1e30) + (uintBitsToFloat(last.xyz) - eyeLow);
#else
    precise vec3 origin = (v.origin - eyeHigh) + (uintBitsToFloat(last.xyz) - eyeLow);
#endif
#ifdef CUSTOM_VERTEX
    vertex(v);
#endif
    Placed p;
    p.eyeOffset = origin + model * v.position;
    gl_Position = viewProjection * vec4(p.eyeOffset, 1.0);
    p.normal = safeNormalize(turnNormal(model, v.normal));
    p.tangent = vec4(safeNormalize(model * tangent), determinant(model) < 0.0 ? -inTangent.w : inTangent.w);
#ifdef GL_ES
    vec4 color = vec4(uvec4(last.w, last.w >> 8, last.w >> 16, last.w >> 24) & 255u) / 255.0;
    gl_PointSize = max(2.0, floor(resolution.y / 360.0));
    // In place of depth clamping. Only the sun's shadow maps start behind their eye.
    if (nearPlane < 0.0) gl_Position.z = max(gl_Position.z, -1.0);
#else
    vec4 color = unpackUnorm4x8(last.w);
#endif
    p.color = baseColorFactor * vec4(quickDecodeSRGB(color.rgb), color.a);
#ifdef BASE_MAP
    p.color *= v.color;
#endif
    p.uvSets = vec4(v.uv0, v.uv1);
    return p;
}
