vec4 shade(vec2 uv) {
    uv.x += height * sin(9.0 * uv.y + 5.0 * world_time) / source_size.x;
    return source(uv) * color;
}
