// A recording as the checker sees it: a list of steps, each with the state and the images that it was made with.
import type { Recording, Value } from '../../../scene/recording/recording.ts';
import type { Box } from '../samples/exact.ts';
import type { Attribute, BufferRange, Contents } from './buffers.ts';
import type { Target } from './framebuffers.ts';
import type { Program, Uniforms } from './programs.ts';
import type { State } from './state.ts';
import type { Image, Parameters } from './textures.ts';

interface AtCall {
  /** Of its call in the recording. A measurement is made just before that call. */
  index: number;
}

/** One of the draws of a multi-draw, or the whole of any other. */
export interface Part {
  /** The first vertex, or the byte at which the indices start. */
  first: number;
  count: number;
  instances: number;
}

/** A complete texture, as a draw finds it on a unit. */
export interface Binding {
  target: string;
  /** From the base level to the last that a lookup can reach. */
  levels: TexelsStep[];
  parameters: Parameters;
}

export interface DrawStep extends AtCall {
  kind: 'draw';
  /** Its number among the draws. */
  draw: number;
  state: State;
  target: Target;
  program: Program;
  uniforms: Uniforms;
  /** By unit and target, such as `0 TEXTURE_2D`. */
  bindings: Map<string, Binding>;
  /** By the name of a uniform block. */
  blocks: Map<string, BufferRange | undefined>;
  /** By location. */
  attributes: Attribute[];
  mode: string;
  parts: Part[];
  indices?: { contents: Contents; type: string };
  webgl2: boolean;
}

export interface ClearStep extends AtCall {
  kind: 'clear';
  state: State;
  /** With only the colour buffers that are cleared. */
  target: Target;
  color?: number[];
  depth?: number;
  stencil?: number;
}

/** A blit, or a copy into a texture. */
export interface CopyStep extends AtCall {
  kind: 'copy';
  state: State;
  source: Target;
  target: Target;
  /** Two corners each. */
  from: number[];
  to: number[];
  /** The names of the buffers, as in a mask. */
  buffers: string;
  isLinear: boolean;
}

export interface ReadStep extends AtCall {
  kind: 'read';
  state: State;
  source: Target;
  box: Box;
  type: Value;
  /** In elements. */
  offset: number;
  /** For a read into a buffer: what finds out the buffer's bytes afterwards. */
  into?: BytesStep;
}

/** What a measurement has to put back. Objects are handles. */
export interface Bindings {
  state: State;
  program: Value;
  drawing: Value;
  reading: Value;
  vertexArray: Value;
  unit: Value;
  /** On unit 0, by target, and its sampler. */
  textures: Map<string, Value>;
  sampler: Value;
  /** By target. */
  buffers: Map<string, Value>;
  feedback: Value;
  isCapturing: boolean;
}

/** A box of one slice, layer or face. */
export interface Region {
  layer: number;
  box: Box;
}

/** A place where texels are measured, since they have changed and are about to matter. */
export interface TexelsStep extends AtCall {
  kind: 'texels';
  image: Image;
  /** What changed them. A mipmap's level names the one that it was made from. */
  origin: 'upload' | 'drawing' | TexelsStep;
  regions: Region[];
  /** Has the texels outside the regions. */
  previous?: TexelsStep;
  /** Whether it holds depths that a later draw is tested against. */
  isTestedAgainst?: boolean;
  /** Its texture's, at the time. */
  parameters: Parameters;
  bindings: Bindings;
}

/** The same for a range of a buffer that transform feedback or `readPixels` has written. */
export interface BytesStep extends AtCall {
  kind: 'bytes';
  buffer: Value;
  offset: number;
  size: number;
  /** For transform feedback: the draws, and the varyings that this buffer takes from them. */
  draws: DrawStep[];
  varyings: string[];
  bindings: Bindings;
}

export interface QueryStep extends AtCall {
  kind: 'query';
  draws: DrawStep[];
}

/** A step that changes images. */
export type WriteStep = DrawStep | ClearStep | CopyStep;

export type Step = WriteStep | ReadStep | TexelsStep | BytesStep | QueryStep;

export interface Script {
  recording: Recording;
  /** As it is at the end. */
  drawingBuffer: Target;
  steps: Step[];
}
