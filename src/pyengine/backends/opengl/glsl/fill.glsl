out vec4 pe_out;

void main() { pe_out = pe_floats[0]; }
