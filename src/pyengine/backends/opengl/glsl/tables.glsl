uvec4 pe_record(usampler2D table, int index) {
    return texelFetch(table, ivec2(index & 2047, index >> 11), 0);
}
