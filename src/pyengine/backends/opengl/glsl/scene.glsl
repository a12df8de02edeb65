// What is the same for a whole 3D view. Positions are relative to the eye. scene.py writes it.
layout(std140) uniform PeScene {
    mat4 pe_to_clip;
    mat4 pe_to_shadow;
    vec4 pe_back;        // the camera's z axis; and 1 if it is orthographic
    vec4 pe_ambient;     // its color; and the number of suns
    vec4 pe_fog;         // its color, which is not linear; and 1 if there is fog
    vec4 pe_ranges;      // where the fog begins; 1 over its depth; the shadows' distance, or 0; their texel
    vec4 pe_misc;        // the number of lamps; the time
    vec4 pe_suns[8];     // for each: the direction towards it, then its color
    vec4 pe_lamps[64];   // for each: its position and radius, then its color
};

// The bits of pe_ints.y.
const int PE_TO_SHADOW = 1, PE_MIRRORED = 2, PE_ADDED = 4, PE_RIM = 8, PE_ON_SCREEN = 16, PE_NO_FACES = 32;

bool pe_is(int bit) { return (pe_ints.y & bit) != 0; }
