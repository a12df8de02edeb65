// The first pass blurs sideways, and the second up and down.
vec4 shade(vec2 uv) {
    vec2 stride = (pass_index == 0 ? vec2(1, 0) : vec2(0, 1)) / source_size;
    float spread = clamp(radius, 0.01, 64.0), total = 0.0;
    vec4 sum = vec4(0.0);
    for (float away = -ceil(spread); away <= ceil(spread); away++) {
        float weight = exp(-2.5 * away * away / (spread * spread));
        sum += source(uv + away * stride) * weight;
        total += weight;
    }
    return sum / total;
}
