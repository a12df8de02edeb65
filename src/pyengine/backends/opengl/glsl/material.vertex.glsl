// What quads.vertex.glsl needs for materials. pe_margin() is generated.
uniform sampler2D pe_page;
flat out vec2 pe_size;

// Returns how far to move this corner, to make room for the materials' margins.
vec2 pe_prepare(vec2 across, vec2 down) {
    pe_start = pe_ints.y + gl_VertexID / 6 * PE_STRIDE;
    bool is_plain = pe_texels.x < -1.0;
    vec4 part = is_plain ? -2.0 - pe_texels : vec4(0, 0, 1, 1);  // of a shape's bounds
    pe_size = vec2(length(across), length(down)) / max(part.zw - part.xy, 1e-9);
    if (!is_plain) pe_size = (pe_texels.zw - pe_texels.xy) * vec2(textureSize(pe_page, 0));
    vec2 growth = (2.0 * pe_uv - 1.0) * max(pe_margin(), 0.0) / pe_size;
    if (part != vec4(0, 0, 1, 1)) growth = vec2(0.0);  // the rows of a round shape would overlap
    pe_uv = mix(part.xy, part.zw, pe_uv) + growth;
    return growth.x * across + growth.y * down;
}
