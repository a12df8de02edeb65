// The first pass keeps what is bright and blurs it sideways. The second blurs that up and down, and adds it.
vec3 glow(vec2 uv) {
    vec3 seen = source(uv).rgb;
    if (pass_index > 0) return seen;
    float brightness = max(seen.r, max(seen.g, seen.b));
    return seen * clamp((brightness - threshold) / max(1.0 - threshold, 0.001), 0.0, 1.0);
}

vec4 shade(vec2 uv) {
    vec2 stride = (pass_index == 0 ? vec2(1, 0) : vec2(0, 1)) / source_size;
    float spread = clamp(radius, 0.01, 64.0), total = 0.0;
    vec3 sum = vec3(0.0);
    for (float away = -ceil(spread); away <= ceil(spread); away++) {
        float weight = exp(-2.5 * away * away / (spread * spread));
        sum += glow(uv + away * stride) * weight;
        total += weight;
    }
    return vec4(pass_index == 0 ? sum / total : original(uv).rgb + strength * sum / total, 1.0);
}
