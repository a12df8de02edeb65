// For the shadow map, which has only depth.
void main() {}
