// The key under which a rendering context or an extension object keeps its state. It has a file of its own, so that a
// tool can reach into a context that it is given without loading the rasterizer.
export const CONTEXT = Symbol('context');
