// What a post effect's file may use. pe_run() is generated.
//
// pe_ints: the pass, and whether it is the last. pe_floats[2].z: the time.
uniform sampler2D pe_input;
uniform sampler2D pe_original;
in vec2 pe_uv;
out vec4 pe_out;
const int pe_start = 0;
vec2 source_size;
float world_time;
int pass_index;

vec4 pe_source(vec2 uv) { return textureLod(pe_input, uv, 0.0); }

vec4 original(vec2 uv) { return textureLod(pe_original, uv, 0.0); }

void pe_begin() {
    source_size = vec2(textureSize(pe_input, 0));
    world_time = pe_floats[2].z;
    pass_index = pe_ints.x;
}

// MATERIALS

void main() {
    pe_out = pe_run(pe_uv);
    if (pe_ints.y == 1) pe_out.a = 1.0;
}
