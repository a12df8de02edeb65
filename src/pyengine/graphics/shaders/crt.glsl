vec4 shade(vec2 uv) {
    vec2 centered = 2.0 * uv - 1.0;
    centered *= 1.0 + curve * centered.yx * centered.yx;
    if (max(abs(centered.x), abs(centered.y)) > 1.0) return vec4(0, 0, 0, 1);
    // The rows stay straight, since bent ones would shimmer at a low resolution.
    float line = mod(floor(uv.y * source_size.y), 2.0);
    float corner = dot(centered, centered) / 2.0;
    return vec4(source((centered + 1.0) / 2.0).rgb * (1.0 - scanlines * line) * (1.0 - vignette * corner), 1);
}
