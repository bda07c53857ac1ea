// The limits that the pipeline's memory layouts and arithmetic are built for.

export const MAX_VERTEX_ATTRIBS = 16;
export const MAX_DRAW_BUFFERS = 8;
/** For the sides of textures, renderbuffers and the viewport. */
export const MAX_IMAGE_SIZE = 16384;
export const MAX_TEXTURE_LEVELS = 15;
export const MAX_SAMPLES = 4;
/** Clip distances and cull distances together. */
export const MAX_DISTANCES = 8;
/** The scalars that a vertex record has room for, besides its position. */
export const MAX_VARYINGS = 128;
