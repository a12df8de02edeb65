uniform sampler2D pe_frame;
in vec2 pe_uv;
out vec4 pe_out;

void main() { pe_out = textureLod(pe_frame, pe_uv, 0.0) + pe_floats[0]; }
