vec4 shade(vec2 uv) {
    vec4 drawn = source(uv);
    return vec4(mix(drawn.rgb, color.rgb, clamp(amount, 0.0, 1.0) * color.a), drawn.a);
}
