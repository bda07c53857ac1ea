// The colours of a drawing buffer as a picture, for the tools. It loads none of the pipeline.
export { type ColorSpace, toShownBytes } from './core/numbers/color-spaces.ts';
export { markedAsDisplayP3 } from './webgl/canvas/png-color-space.ts';
