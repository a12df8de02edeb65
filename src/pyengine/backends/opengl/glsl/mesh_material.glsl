// What a material's file may use on a mesh. pe_run() is generated.
vec2 source_size;
vec4 source_tint;
float world_time;

vec4 pe_source(vec2 uv) {
    vec4 drawn = pe_drawn(pe_albedo(uv));
    // A rim is the margin around a mesh: there is nothing at the point itself, and the mesh is all around it.
    if (pe_is(PE_RIM) && uv == pe_uvs.xy) drawn.a = 0.0;
    return drawn;
}

void pe_begin() {
    source_size = vec2(textureSize(pe_color_map, 0));
    if (source_size == vec2(1.0)) source_size = vec2(64.0);
    source_tint = pe_tint;
    world_time = pe_misc.y;
}
