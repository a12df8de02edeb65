// Places one piece of each instance. The records are those of src/core/spatial3d/instances.pyx.
//
// pe_ints:   the first instance; the bits of scene.glsl; where its materials' values start.
// pe_floats: the three rows of the piece's matrix; then how far one pixel moves a rim, in clip space.
uniform usampler2D pe_instances;
layout(location = 0) in vec3 pe_in_position;
#ifndef PE_DEPTH_ONLY
layout(location = 1) in vec3 pe_in_normal;
layout(location = 2) in vec2 pe_in_uv0;
layout(location = 3) in vec2 pe_in_uv1;
layout(location = 4) in vec4 pe_in_color;
out vec3 pe_position;
out vec3 pe_normal;
out vec4 pe_uvs;
out vec4 pe_color;
flat out vec4 pe_tint;
flat out vec4 pe_finish;  // metallic and roughness, or over 1 for the surface's own; unlit; glow
#endif

// MATERIALS

void main() {
    int record = 4 * (pe_ints.x + gl_InstanceID);
    // Each holds a matrix's rows as its columns, so vectors multiply from the left.
    mat3x4 instance = mat3x4(
        uintBitsToFloat(pe_record(pe_instances, record)),
        uintBitsToFloat(pe_record(pe_instances, record + 1)),
        uintBitsToFloat(pe_record(pe_instances, record + 2)));
    mat3x4 piece = mat3x4(pe_floats);
    vec4 position = vec4(vec4(vec4(pe_in_position, 1.0) * piece, 1.0) * instance, 1.0);
    if (pe_is(PE_TO_SHADOW)) {
        gl_Position = pe_to_shadow * position;
        gl_Position.z = max(gl_Position.z, -0.999);
    } else {
        gl_Position = pe_to_clip * position;
    }
    gl_PointSize = 1.0;
#ifndef PE_DEPTH_ONLY
    mat3 rows = mat3(piece) * mat3(instance);
    rows /= max(max(length(rows[0]), length(rows[1])), max(length(rows[2]), 1e-30));
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    vec3 normal = pe_in_normal * cofactors * (pe_is(PE_MIRRORED) ? -1.0 : 1.0);
    pe_normal = normal / max(length(normal), 1e-30);
    pe_position = position.xyz;
    pe_uvs = vec4(pe_in_uv0, pe_in_uv1);
    pe_color = pe_in_color;
    if (pe_ints.x < 0) gl_Position += pe_uvs + pe_color + pe_normal.xyzz;  // never; see Program
    uvec4 finish = pe_record(pe_instances, record + 3);
    pe_tint = vec4(uvec4(finish.x) >> uvec4(24, 16, 8, 0) & 255u) / 255.0;
    pe_tint.a *= uintBitsToFloat(finish.y);
    pe_finish = vec4(vec3(uvec3(finish.w) >> uvec3(0, 8, 16) & 255u) / 254.0, uintBitsToFloat(finish.z));
#endif
#ifdef PE_STRIDE
    pe_start = pe_ints.z + gl_InstanceID * PE_STRIDE;
    if (pe_is(PE_RIM)) gl_Position.xy += pe_floats[3].xy * max(pe_margin(), 0.0) * gl_Position.w;
#endif
}
