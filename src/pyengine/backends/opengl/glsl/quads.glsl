// Takes the nearest texel, by the rule of the core's raster.pyx.
uniform sampler2D pe_page;
in vec2 pe_uv;
flat in vec4 pe_texels;
flat in vec4 pe_tint;
out vec4 pe_out;

const int PE_MULTIPLY = 2;  // its tint is premultiplied

vec4 pe_straight_tint() {
    return pe_ints.z == PE_MULTIPLY ? vec4(pe_tint.rgb / max(pe_tint.a, 1e-9), pe_tint.a) : pe_tint;
}

vec4 pe_drawn(vec2 uv) {
    if (pe_texels.x < -1.0) return pe_straight_tint();
    vec4 edges = pe_texels * vec2(textureSize(pe_page, 0)).xyxy;
    vec2 least = floor(edges.xy + 0.5), most = max(floor(edges.zw - 0.5), least);
    vec2 texel = clamp(least + floor(uv * (edges.zw - edges.xy)), least, most);
    return texelFetch(pe_page, ivec2(texel), 0) * pe_straight_tint();
}

// MATERIALS

void main() {
    vec2 uv = pe_uv + fwidth(pe_uv) / 512.0;  // a pixel's center exactly between two texels takes the later
#ifdef PE_STRIDE
    pe_out = clamp(pe_run(uv), 0.0, 1.0);
#else
    pe_out = pe_drawn(uv);
#endif
    if (pe_ints.z == PE_MULTIPLY) pe_out.rgb *= pe_out.a;
}
