// A fuzz scene as plain data, which can be printed, edited and shrunk before anything is drawn.

import type { Size } from '../../../scene/scene.ts';
import type { Attribute } from '../kit/attributes.ts';
import type { DrawCall } from '../kit/draw-call.ts';
import type { LOCATIONS } from '../kit/program.ts';
import type { QueryTarget } from '../kit/query.ts';
import type { ClearValues, State } from '../kit/state.ts';
import type { Texture } from '../kit/texture.ts';
import type { Shaders } from './shaders.ts';

export interface Clear {
  clear: ClearValues;
  state: State;
}

export interface Draw {
  call: DrawCall;
  shaders: Shaders;
  /** `extra` is a shift in normalized device coordinates. */
  attributes: Record<keyof typeof LOCATIONS, Attribute>;
  /** Column by column. Present when the shaders ask for it. */
  matrix?: number[];
  /** What `tint` is multiplied by. */
  tintScale: number;
  texture?: Texture;
  state: State;
  query?: QueryTarget;
}

export interface Plan {
  size: Size;
  steps: (Clear | Draw)[];
}
