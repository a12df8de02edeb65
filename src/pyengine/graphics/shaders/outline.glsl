vec4 shade(vec2 uv) {
    vec4 drawn = source(uv);
    float radius = min(width, 8.0), around = 0.0;
    int reach = int(radius);
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x++) {
            if (float(x * x + y * y) <= radius * radius) {
                around = max(around, source(uv + vec2(x, y) / source_size).a);
            }
        }
    }
    // Only what the picture leaves uncovered, so that a faded one is not filled in.
    float rim = (around - drawn.a) * color.a;
    float alpha = drawn.a + rim;
    return alpha > 0.0 ? vec4((drawn.rgb * drawn.a + color.rgb * rim) / alpha, alpha) : drawn;
}
