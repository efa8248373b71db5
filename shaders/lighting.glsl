uniform sampler2D specularTable, screenOcclusion;
uniform samplerCube environmentMap;
// Four texels a light: (position, range), (colour, shadow layer or -1), (direction, cone scale)
// and (right, cone offset); a fifth holds the tangent of half its shadow map's angle.
uniform sampler2D lights;
// Each cluster's (first << 10 | count), and then the lists of lights.
uniform usampler2D clusters;

const ivec3 clusterGrid = ivec3(16, 9, 24);
const float environmentLevels = 5.0;

// Response is how a surface scatters light towards the eye.
struct Response {
    vec3 diffuse, facing, grazing; // the last two are the ends of the Fresnel curve
    vec3 specular;                 // its whole reflectance, for light from all around
    float alphaSquared, normalDotEye;
};

// specularIntegral returns the scale and bias on the facing reflectance that give the directional albedo.
vec2 specularIntegral(float normalDotEye, float roughness) {
#ifdef DIRECT
    // Karis's fit, from "Physically Based Shading on Mobile", saves a texture read.
    vec4 r = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    return vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * normalDotEye)) * r.x + r.y) + r.zw;
#else
    return textureLod(specularTable, (vec2(sqrt(normalDotEye), roughness) * 31.0 + 0.5) / 32.0, 0.0).xy;
#endif
}

// respond gives back the energy that single scattering loses (Turquin 2019), and leaves to the
// diffuse layer exactly what the specular one does not take.
Response respond(Surface s, float roughness) {
    float normalDotEye = clamp(dot(s.normal, s.toEye), 1e-4, 1.0), metallic = saturate(s.metallic);
    vec2 integral = specularIntegral(normalDotEye, roughness);
    float lost = 1.0 / (integral.x + integral.y) - 1.0;
    float coatGain = 1.0 + 0.04 * lost;
    vec3 metalGain = 1.0 + s.baseColor.rgb * lost;
    Response r;
    r.facing = mix(vec3(0.04 * coatGain), s.baseColor.rgb * metalGain, metallic);
    r.grazing = mix(vec3(coatGain), metalGain, metallic);
    r.specular = r.facing * integral.x + r.grazing * integral.y;
    r.diffuse = s.baseColor.rgb * ((1.0 - metallic) * (1.0 - coatGain * (0.04 * integral.x + integral.y)));
    r.alphaSquared = roughness * roughness * roughness * roughness;
    r.normalDotEye = normalDotEye;
    return r;
}

// reflectLight is GGX with height-correlated Smith masking, over a Lambert layer, times the cosine.
vec3 reflectLight(Surface s, Response r, vec3 toLight) {
    vec3 halfway = safeNormalize(toLight + s.toEye);
    float nl = saturate(dot(s.normal, toLight)), nh = saturate(dot(s.normal, halfway)), nv = r.normalDotEye;
    float a2 = r.alphaSquared, spread = (1.0 - nh * nh) + nh * nh * a2;
    float masking = nl * sqrt(mix(nv * nv, 1.0, a2)) + nv * sqrt(mix(nl * nl, 1.0, a2));
    float edge = 1.0 - saturate(dot(s.toEye, halfway)), edge2 = edge * edge;
    vec3 fresnel = mix(r.facing, r.grazing, edge2 * edge2 * edge);
    return (r.diffuse + fresnel * (0.5 * a2 / (spread * spread * masking))) * (nl / PI);
}

vec3 glossyLight(vec3 direction, float roughness) {
#ifdef ENVIRONMENT_MAP
    return environmentIntensity * textureLod(environmentMap, turnToEnvironment(direction), roughness * environmentLevels).rgb;
#else
    return mix(skyGradient(direction.y), matteLight(direction), saturate(roughness * 1.6 - 0.05));
#endif
}

#ifdef MORE_LIGHTS
vec3 clusteredLights(Surface s, Response r, vec3 geometric) {
    float slice = log2(max(dot(eyeOffset, viewForward), 1e-6)) * clusterSlices.x + clusterSlices.y;
    ivec3 cell = clamp(ivec3(gl_FragCoord.xy * pixelSize * vec2(clusterGrid.xy), slice), ivec3(0), clusterGrid - 1);
    uint list = texelFetch(clusters, element((cell.z * clusterGrid.y + cell.y) * clusterGrid.x + cell.x), 0).x;
    vec3 sum = vec3(0.0);
    for (int i = int(list >> 10), end = i + int(list & 1023u); i < end; i++) {
        int light = 5 * int(texelFetch(clusters, element(i), 0).x);
        vec4 place = texelFetch(lights, element(light), 0), color = texelFetch(lights, element(light + 1), 0);
        vec4 aim = texelFetch(lights, element(light + 2), 0), right = texelFetch(lights, element(light + 3), 0);
        vec3 fromLight = eyeOffset - place.xyz;
        float distance2 = max(dot(fromLight, fromLight), 1e-4), share = distance2 / (place.w * place.w);
        vec3 toLight = -fromLight * inversesqrt(distance2);
        float cone = saturate(right.w - dot(aim.xyz, toLight) * aim.w);
        float strength = saturate(1.0 - share * share) * cone * cone / distance2;
        if (color.w >= 0.0 && strength > 0.0) {
            strength *= lightShadow(fromLight, geometric, aim.xyz, right.xyz, texelFetch(lights, element(light + 4), 0).x, place.w, color.w);
        }
        sum += reflectLight(s, r, toLight) * color.rgb * strength;
    }
    return sum;
}
#endif

vec3 shade(Surface s, vec3 geometric) {
    float roughness = clamp(s.roughness, 0.045, 1.0); // any smoother and a highlight falls between pixels
    Response r = respond(s, roughness);
    float open = s.occlusion;
#ifdef AMBIENT_OCCLUSION
    open *= textureLod(screenOcclusion, gl_FragCoord.xy * pixelSize, 0.0).r;
#endif
    // A rough surface reflects from nearer its normal than a mirror does.
    vec3 mirrored = safeNormalize(mix(reflect(-s.toEye, s.normal), s.normal, r.alphaSquared));
    vec3 light = (r.diffuse * matteLight(s.normal) + r.specular * glossyLight(mirrored, roughness)) * open;
    vec3 sun = sunColor[0].rgb;
#ifdef SUN_SHADOWS
    sun *= sunShadow(alongShadowAxes(eyeOffset), alongShadowAxes(geometric));
#endif
    light += reflectLight(s, r, sunDirection[0].xyz) * sun;
#ifdef MORE_LIGHTS
    for (int i = 1; i < sunCount; i++) {
        light += reflectLight(s, r, sunDirection[i].xyz) * sunColor[i].rgb;
    }
    light += clusteredLights(s, r, geometric);
#endif
    return light;
}
