// Expands the core's PackedQuad and Detail records (src/core/render/quads.pxd) into triangles.
//
// pe_ints:   the first quad; where its materials' values start; the blend mode; and the mesh mode.
// pe_floats: the clip's corner and 2 over its size; a mesh's axes; its origin, and the time; its color.
uniform usampler2D pe_quads;
uniform usampler2D pe_details;
out vec2 pe_uv;
flat out vec4 pe_texels;
flat out vec4 pe_tint;

// MATERIALS

const int PE_MESH = 1, PE_SNAPPED_MESH = 2, PE_TURNED = 1 << 30;

vec2 pe_signed_halves(uint word) { return vec2(int(word << 16) >> 16, int(word) >> 16); }

void main() {
    int corner = pe_corner();
    uvec4 quad = pe_record(pe_quads, pe_ints.x + gl_VertexID / 6);
    int detail = int(quad.w);
    bool is_shared = detail < 0;
    bool is_turned = detail >= PE_TURNED;
    detail = 3 * (is_shared ? ~detail : detail & ~PE_TURNED);
    pe_texels = uintBitsToFloat(pe_record(pe_details, detail));
    pe_tint = vec4(uvec4(quad.z) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
    pe_uv = pe_corner_uv(corner);

    vec4 top, bottom;  // the corners, two in each
    if (is_shared) {
        vec2 start = pe_signed_halves(quad.x), end = pe_signed_halves(quad.y);
        top = vec4(start, end.x, start.y);
        bottom = vec4(end, start.x, end.y);
    } else if (is_turned) {
        vec2 pivot = vec2(ivec2(quad.xy) >> 10) / 64.0;
        float angle = float(int(quad.x << 22 | (quad.y & 1023u) << 12)) * (3.14159265 / 2147483648.0);
        vec2 across = vec2(cos(angle), sin(angle)), down = vec2(-across.y, across.x);
        vec4 box = uintBitsToFloat(pe_record(pe_details, detail + 1));
        top = (pivot + box.y * down).xyxy + box.xxzz * across.xyxy;
        bottom = (pivot + box.w * down).xyxy + box.zzxx * across.xyxy;
    } else {
        top = uintBitsToFloat(pe_record(pe_details, detail + 1));
        bottom = uintBitsToFloat(pe_record(pe_details, detail + 2));
    }
    vec4 side = corner < 2 ? top : bottom;
    vec2 point = (corner & 1) == 0 ? side.xy : side.zw;
    if (pe_ints.w >= PE_MESH) {
        point += uintBitsToFloat(quad.xy);
        point = pe_floats[2].xy + point.x * pe_floats[1].xy + point.y * pe_floats[1].zw;
        bool is_upright = top.x == top.z || top.y == top.w;
        if (pe_ints.w == PE_SNAPPED_MESH && is_upright) point = floor(point + (0.5 + 1.0 / 1024.0));
        pe_tint = pe_floats[3];
    }
#ifdef PE_STRIDE
    point += pe_prepare(top.zw - top.xy, bottom.zw - top.xy);
#endif
    gl_Position = vec4((point - pe_floats[0].xy) * pe_floats[0].zw - 1.0, 0, 1);
}
