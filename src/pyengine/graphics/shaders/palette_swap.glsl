vec4 shade(vec2 uv) {
    vec4 drawn = source(uv);
    ivec2 size = textureSize(palette, 0);
    vec3 tint = max(source_tint.rgb, 1e-4);
    for (int x = 0; x < min(size.x, 256); x++) {
        vec4 old = texelFetch(palette, ivec2(x, 0), 0);
        if (old.a > 0.0 && all(lessThan(abs(old.rgb * tint - drawn.rgb), tint * (0.5 / 255.0) + 1e-4))) {
            vec4 swapped = texelFetch(palette, ivec2(x, clamp(row, 0, size.y - 1)), 0);
            return vec4(swapped.rgb * tint, swapped.a * drawn.a);
        }
    }
    return drawn;
}
