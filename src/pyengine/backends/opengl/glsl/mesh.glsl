// Shades a surface by glTF's metallic-roughness model. Light is added up linearly, and the result is sRGB.
// PE_MAPS has a bit for each texture that the program reads, in the order of pe_uv_rows.
layout(std140) uniform PeSurface {
    vec4 pe_base;
    vec4 pe_factors;      // metallic; roughness; the normal map's scale; the occlusion's strength
    vec4 pe_emissive;     // its color; and 1 if the surface is unlit
    vec4 pe_alpha;        // the cutoff, or 0; and 1 if alpha is blended
    vec4 pe_uv_rows[10];  // two for each texture, with its set of coordinates in w
};
uniform highp sampler2DShadow pe_shadow_map;
uniform sampler2D pe_color_map, pe_metal_map, pe_emissive_map, pe_normal_map, pe_occlusion_map;
in vec3 pe_position;
in vec3 pe_normal;
in vec4 pe_uvs;
in vec4 pe_color;
flat in vec4 pe_tint;
flat in vec4 pe_finish;
out vec4 pe_out;

vec3 pe_lit, pe_shine;  // the light that a white surface scatters, and the highlights
vec3 pe_added;          // what the surface gives off

vec3 pe_linear(vec3 c) { return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c)); }

vec3 pe_srgb(vec3 c) {
    c = clamp(c, 0.0, 1.0);
    return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

vec2 pe_uv_of(int map, vec2 first_set) {
    vec3 uv = vec3(pe_uv_rows[2 * map].w > 0.5 ? pe_uvs.zw : first_set, 1.0);
    return vec2(dot(pe_uv_rows[2 * map].xyz, uv), dot(pe_uv_rows[2 * map + 1].xyz, uv));
}

vec3 pe_unit(vec3 vector) { return vector * inversesqrt(max(dot(vector, vector), 1e-30)); }

float pe_distance() { return pe_back.w > 0.5 ? -dot(pe_position, pe_back.xyz) : length(pe_position); }

vec4 pe_albedo(vec2 uv) {
    vec4 color = pe_base * pe_color;
#if PE_MAPS & 1
    vec4 texel = texture(pe_color_map, pe_uv_of(0, uv));
    color *= vec4(pe_linear(texel.rgb), texel.a);
#endif
    color.a = pe_alpha.y > 0.5 ? color.a : step(pe_alpha.x, color.a);
    return color * vec4(pe_linear(pe_tint.rgb), pe_tint.a);
}

// The share of the first sun's light that arrives. The point is lifted along its normal, against acne.
float pe_sunlit(vec3 normal) {
    float fade = smoothstep(0.85, 1.0, pe_distance() / pe_ranges.z);
    vec3 point = pe_position + (1.75 * normal + 0.75 * pe_suns[0].xyz) * pe_ranges.w;
    vec3 at = (pe_to_shadow * vec4(point, 1.0)).xyz * 0.5 + 0.5;
    float offset = 0.5 / float(textureSize(pe_shadow_map, 0).x), sum = 0.0;
    for (int tap = 0; tap < 4; tap++) {
        sum += textureLod(pe_shadow_map, at + vec3(2 * (tap & 1) - 1, (tap & 2) - 1, 0) * offset, 0.0);
    }
    return mix(sum / 4.0, 1.0, fade);
}

// GGX with height-correlated Smith visibility, times pi, so that a light of 1 shows a surface's own color.
void pe_add_light(vec3 to_light, vec3 color, vec3 normal, vec3 to_eye, vec3 reflectance, float rough) {
    vec3 halfway = pe_unit(to_light + to_eye);
    float facing = max(dot(normal, to_light), 0.0), seen = max(dot(normal, to_eye), 1e-3);
    float width = rough * rough, width2 = width * width, aligned = max(dot(normal, halfway), 0.0);
    float lobe = aligned * aligned * (width2 - 1.0) + 1.0;
    float visibility = 0.5 / mix(2.0 * facing * seen, facing + seen, width);
    float grazing = pow(clamp(1.0 - dot(to_eye, halfway), 1e-4, 1.0), 5.0);
    pe_lit += color * facing;
    pe_shine += color * facing * mix(reflectance, vec3(1.0), grazing) * (width2 / (lobe * lobe) * visibility);
}

// Works out the light at this point, once, however often a material samples the surface.
void pe_light(vec3 albedo) {
    vec3 across = dFdx(pe_position), down = dFdy(pe_position);
    vec3 to_eye = pe_back.w > 0.5 ? pe_back.xyz : pe_unit(-pe_position);
    bool has_normal = dot(pe_normal, pe_normal) > 1e-12;
    vec3 face = pe_unit(has_normal ? pe_normal : cross(pe_unit(across), pe_unit(down)));
    if (has_normal && !pe_is(PE_NO_FACES) && gl_FrontFacing == pe_is(PE_MIRRORED)) face = -face;
    vec3 normal = face;
    vec2 finish = pe_factors.xy;
    float open = 1.0;
    pe_added = pe_emissive.rgb;
#if PE_MAPS & 2
    finish *= texture(pe_metal_map, pe_uv_of(1, pe_uvs.xy)).bg;
#endif
#if PE_MAPS & 4
    pe_added *= pe_linear(texture(pe_emissive_map, pe_uv_of(2, pe_uvs.xy)).rgb);
#endif
#if PE_MAPS & 8
    // The tangent frame comes from how the coordinates change across the screen. glTF's v runs down.
    vec2 uv = pe_uv_of(3, pe_uvs.xy), du = dFdx(uv), dv = dFdy(uv);
    vec3 first = cross(down, face), second = cross(face, across);
    vec3 tangent = pe_unit(first * du.x + second * dv.x), bitangent = -pe_unit(first * du.y + second * dv.y);
    vec3 bump = texture(pe_normal_map, uv).xyz * 2.0 - 1.0;
    normal = pe_unit((tangent * bump.x + bitangent * bump.y) * pe_factors.z + face * max(bump.z, 1e-3));
#endif
#if PE_MAPS & 16
    open = mix(1.0, texture(pe_occlusion_map, pe_uv_of(4, pe_uvs.xy)).r, pe_factors.w);
#endif
    finish = mix(pe_finish.xy, finish, step(1.002, pe_finish.xy));
    float rough = clamp(finish.y, 0.06, 1.0);
    vec3 reflectance = mix(vec3(0.04), albedo, finish.x);
    vec3 mirrored = vec3(0.0);
    pe_lit = pe_shine = vec3(0.0);
    for (int sun = 0; sun < int(pe_ambient.w); sun++) {
        vec3 color = pe_suns[2 * sun + 1].rgb;
        float towards = 0.5 + 0.5 * dot(reflect(-to_eye, normal), pe_suns[2 * sun].xyz);
        mirrored += color * (0.5 * towards * towards);
        if (sun == 0 && pe_ranges.z > 0.0 && !pe_is(PE_ON_SCREEN)) color *= pe_sunlit(face);
        pe_add_light(pe_suns[2 * sun].xyz, color, normal, to_eye, reflectance, rough);
    }
    for (int lamp = 0; lamp < int(pe_misc.x); lamp++) {
        vec3 way = (pe_lamps[2 * lamp].xyz - pe_position) / pe_lamps[2 * lamp].w;
        float near = max(1.0 - dot(way, way), 0.0);
        pe_add_light(pe_unit(way), pe_lamps[2 * lamp + 1].rgb * near * near, normal, to_eye, reflectance, rough);
    }
    // A metal scatters nothing, but mirrors its surroundings, which are taken to be brighter towards a sun.
    pe_lit = mix(pe_lit, mirrored * open, finish.x) + pe_ambient.rgb * open + pe_finish.w;
    if (pe_emissive.w + pe_finish.z > 0.0 || (pe_is(PE_NO_FACES) && !has_normal)) {
        pe_lit = vec3(1.0 + pe_finish.w);
        pe_shine = pe_added = vec3(0.0);
    }
}

vec4 pe_drawn(vec4 albedo) { return vec4(pe_srgb(albedo.rgb * pe_lit + pe_shine + pe_added), albedo.a); }

// MATERIALS

void main() {
    vec4 albedo = pe_albedo(pe_uvs.xy);
    pe_light(albedo.rgb);
#ifdef PE_STRIDE
    pe_out = clamp(pe_run(pe_uvs.xy), 0.0, 1.0);
#else
    pe_out = pe_drawn(albedo);
#endif
#ifndef PE_OPAQUE
    // A shadow is dithered over squares of four texels, which pe_sunlit() averages.
    ivec2 texel = ivec2(gl_FragCoord.xy) & 1;
    float dither = (float(2 * (texel.x ^ texel.y) + texel.y) + 0.5) / 4.0;
    if (pe_out.a < (pe_is(PE_TO_SHADOW) ? dither : 0.002)) discard;
#endif
    float fog = pe_is(PE_ON_SCREEN) ? 0.0 : pe_fog.w * clamp((pe_distance() - pe_ranges.x) * pe_ranges.y, 0.0, 1.0);
    vec3 color = mix(pe_out.rgb, pe_is(PE_ADDED) ? vec3(0.0) : pe_fog.rgb, fog);
    pe_out = vec4(color * pe_out.a, pe_is(PE_ADDED) ? 0.0 : pe_out.a);
}
