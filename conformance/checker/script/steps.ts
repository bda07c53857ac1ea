// A recording as the checker sees it: a list of steps, each with the state and the images that it was made with.
import type { Call, Recording, Value } from '../../../scene/recording/recording.ts';
import type { Program } from '../instrumentation/shaders.ts';
import type { Box } from '../samples/exact.ts';
import type { Target } from './framebuffers.ts';
import type { Uniform } from './programs.ts';
import type { State } from './state.ts';
import type { Binding, Image, Parameters } from './textures.ts';

/** The calls that bind again whatever a measurement may have unbound. */
export type Rebinding = Call[];

export interface DrawStep {
  kind: 'draw';
  /** Its number among the draws. */
  draw: number;
  call: Call;
  state: State;
  target: Target;
  program: Program;
  uniforms: Uniform[];
  /** The textures that its shaders may look up. */
  bindings: Binding[];
  mode: string;
  /** The vertices' numbers, split where a primitive restarts. */
  runs: number[][];
  instances: number;
  rebinding: Rebinding;
}

export interface ClearStep {
  kind: 'clear';
  call: Call;
  state: State;
  /** With only the colour buffers that are cleared. */
  target: Target;
  color?: number[];
  depth?: number;
  stencil?: number;
}

/** A blit, or a copy into a texture. */
export interface CopyStep {
  kind: 'copy';
  call: Call;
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

export interface ReadStep {
  kind: 'read';
  index: number;
  state: State;
  source: Target;
  box: Box;
  type: Value;
  /** In elements. */
  offset: number;
}

/** A place where the texels of a level are measured, since they have changed and are about to matter. */
export interface TexelsStep {
  kind: 'texels';
  image: Image;
  /** What changed it last. A mipmap's level names the one that it was made from. */
  origin: 'upload' | 'drawing' | Image;
  /** Its texture's, at the time. */
  parameters: Parameters;
  rebinding: Rebinding;
}

export type Step =
  | DrawStep
  | ClearStep
  | CopyStep
  | ReadStep
  | TexelsStep
  | { kind: 'query'; index: number; draws: number[] }
  /** A call that makes, fills or binds an object. */
  | { kind: 'resource'; call: Call };

export interface Script {
  recording: Recording;
  /** As it is at the end. */
  drawingBuffer: Target;
  steps: Step[];
  draws: DrawStep[];
  texelsSteps: TexelsStep[];
}
