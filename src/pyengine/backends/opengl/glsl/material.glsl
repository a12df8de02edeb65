// What a material's file may use. pe_run() is generated.
flat in vec2 pe_size;
vec2 source_size;
vec4 source_tint;
float world_time;

vec4 pe_source(vec2 uv) {
    // An edge's own pixels may fall a rounding error outside.
    return any(greaterThan(abs(uv - 0.5), 0.5 + 0.01 / pe_size)) ? vec4(0.0) : pe_drawn(uv);
}

void pe_begin() {
    source_size = pe_size;
    source_tint = pe_straight_tint();
    world_time = pe_floats[2].z;
}
