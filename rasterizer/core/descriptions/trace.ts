// What tracing reports: plain data about the vertices, primitives and fragments of a draw.
// Coordinates are GL's, from the bottom left. Enums are given by name.
import type { PrimitiveKind } from '../layouts/records.ts';
import type { ShaderLog, Texels } from './shader-run.ts';

export type Outcome = 'written' | 'clipped' | 'culled' | 'scissored' | 'discarded' | 'stencil-failed' | 'depth-failed';

/** How far the geometry stages let a primitive go. `missed`: its bounds hold no sample. */
export type Fate = 'rasterized' | 'clipped' | 'culled' | 'degenerate' | 'scissored' | 'missed' | 'discarded';

export type ViewPlane = 'left' | 'right' | 'bottom' | 'top' | 'near' | 'far';
/** A plane that the vertex shader defines. Outside it, that distance is negative. */
export type DistancePlane = `gl_${'Clip' | 'Cull'}Distance[${number}]`;
export type Plane = ViewPlane | DistancePlane;
export type Facing = 'front' | 'back';

/** Values by the names that the shader gives them. Matrices, arrays and structures are flattened. */
export type Variables = Record<string, number[]>;

export interface Position {
  /** x, y, z and w. */
  clip: number[];
  /** x, y and z; null outside the clip volume, where the pipeline works out none. */
  window: number[] | null;
  /** The planes of the clip volume that it is outside of. */
  outside: Plane[];
}

export interface TracedVertex extends Position {
  index: number;
  /** For a point. */
  pointSize?: number;
  varyings: Variables;
}

/** A value in a buffer, around one operation. */
export interface Change<T> {
  before: T;
  after: T;
}

/** Channels as they are stored: whole numbers, such as 0 to 255, or floats for a format of floats. */
export interface ColorChange extends Change<number[]> {
  /** The draw buffer. */
  location: number;
  format: string;
}

/** One sample of each attachment, around one operation. */
export interface SampleChange {
  colors: ColorChange[];
  /** From 0 to 1. Null without such a buffer. */
  depth: Change<number> | null;
  stencil: Change<number> | null;
}

/** A pixel around an operation that is no draw: its sample 0 and, only if it has several, each of them. */
export interface PixelChange extends SampleChange {
  samples?: (SampleChange & { sample: number })[];
}

export interface SampleEvent extends SampleChange {
  sample: number;
  outcome: Outcome;
  /** The fragment's depth, rounded as the buffer stores it; null if the depth test did not see it. */
  testedDepth: number | null;
  /** Only if the shader runs for each sample: this one's run. Null if it was clipped or did not finish. */
  shading?: (Shading & { varyings: Variables }) | null;
}

export interface Shading {
  /** False if the fragment was dropped first. The values then come from running the same routine with no tests. */
  ran: boolean;
  outputs: Variables;
  discarded: boolean;
}

/** A primitive at one pixel. With several samples, the fields of SampleEvent are of the first that went furthest. */
export interface FragmentTrace extends SampleEvent {
  /** Counted from 0 in each instance. */
  primitive: number;
  instance: number;
  kind: PrimitiveKind;
  vertices: TracedVertex[];
  /** What clipping left of it, if it cut it. */
  polygon: Position[] | null;
  /** For the outcome `clipped`: the planes that cut this pixel off. */
  clippedBy: Plane[];
  /** Null for points and lines. */
  facing: Facing | null;
  /** Barycentric and corrected for perspective: a varying is the sum of each vertex's value times its weight. */
  weights: number[];
  varyings: Variables;
  /** Window z at the pixel's centre; null for the outcome `clipped`. */
  z: { beforeOffset: number; offset: number; afterOffset: number } | null;
  shader: Shading | null;
  /** Only with several samples a pixel: each that the primitive covers. */
  samples?: SampleEvent[];
}

/** What was left after each stage of a draw, and what each stage dropped. */
export interface Funnel {
  /** Vertices that the primitives name, repeats included. */
  vertices: number;
  verticesShaded: number;
  primitives: number;
  fates: Record<Fate, number>;
  /** Primitives that clipping cut and partly kept. */
  cut: number;
  /** Of the primitives clipped away, those wholly outside each plane, and those with no finite position. */
  outside: Record<ViewPlane | 'notFinite', number> & Partial<Record<DistancePlane, number>>;
  /** Primitives in which every vertex has a w of 0. */
  zeroW: number;
  samplesCovered: number;
  stencilFailed: number;
  depthFailed: number;
  fragmentsShaded: number;
  discarded: number;
  samplesPassed: number;
}

export interface StencilState {
  func: string;
  reference: number;
  valueMask: number;
}

/** The state that extensions add. Each field is absent while it has its initial value. */
export interface ExtensionState {
  clipOrigin?: 'UPPER_LEFT';
  clipDepthMode?: 'ZERO_TO_ONE';
  depthClamp?: true;
  polygonMode?: 'LINE';
  polygonOffsetClamp?: number;
  /** gl_ViewID_OVR, if the call draws several views. It then has a trace for each. */
  view?: number;
  /** By draw buffer, once one has been set on its own. The draw's own `blend` and `colorMask` are those of buffer 0. */
  drawBuffers?: Pick<DrawState, 'blend' | 'colorMask'>[];
}

/** The state that explains a draw's outcomes. Null stands for a test or stage that is off, or lacks its buffer. */
export interface DrawState extends ExtensionState {
  mode: string;
  count: number;
  instances: number;
  indexed: boolean;
  viewport: number[];
  scissor: number[] | null;
  cullFace: string | null;
  frontFace: string;
  polygonOffset: [factor: number, units: number] | null;
  rasterizerDiscard: boolean;
  stencil: Record<Facing, StencilState> | null;
  depthFunc: string | null;
  depthMask: boolean;
  /** Source factor, equation and destination factor. */
  blend: Record<'rgb' | 'alpha', string[]> | null;
  /** The channels that may be written, such as `RGBA`. */
  colorMask: string;
}

export interface TargetInfo {
  width: number;
  height: number;
  samples: number;
  /** Formats, by draw buffer. */
  colors: (string | null)[];
  depth: string | null;
  stencil: string | null;
}

/** State to draw with in place of the scene's. */
export type StateChanges = Partial<Pick<DrawState, 'cullFace' | 'frontFace' | 'depthFunc' | 'polygonOffset'>>;

export interface DrawTrace {
  type: 'draw';
  target: TargetInfo;
  state: DrawState;
  funnel: Funnel;
  /** At the watched pixel, in order. */
  fragments: FragmentTrace[];
  /** Only if steps were asked for, and there is such a fragment. */
  debugged?: FragmentRun;
}

/** The vertex shader's run for one vertex. */
export type VertexRun = ListedVertex & ShaderLog;

export interface FragmentRun extends ShaderLog {
  fragment: FragmentTrace;
  /** Of the primitive's first vertex that has a varying which is not finite. */
  nonFiniteVertex: VertexRun | null;
}

export interface ClearTrace {
  type: 'clear';
  target: TargetInfo;
  /** Of `color`, `depth` and `stencil`, those that it names. */
  buffers: string[];
  /** Null if no pixel is watched, or the framebuffer does not have it. */
  pixel: (PixelChange & { outcome: 'written' | 'scissored' }) | null;
}

export interface ListedVertex extends TracedVertex {
  instance: number;
  attributes: Variables;
}

export interface ListedPrimitive {
  /** Counted through all instances. */
  number: number;
  primitive: number;
  instance: number;
  /** `place` is where the index stands in the draw's list; `cached`, whether it had been shaded already. */
  vertices: (ListedVertex & { place: number; cached: boolean })[];
  /** Whether a restart index lies between it and the primitive before it. */
  afterRestart: boolean;
  fate: Fate;
  /** In the window, after clipping. Null for points, lines and what has no area. */
  winding: 'CW' | 'CCW' | null;
  facing: Facing | null;
  polygon: Position[] | null;
}

/** Which samples one primitive covers, culled or not, in a rectangle of pixels. */
export interface PrimitiveCoverage {
  /** The outlines that setup gave to coverage, as snapped window coordinates. Clipping can make several. */
  outlines: number[][][];
  /** Where a pixel's samples are, from its bottom left corner. */
  positions: number[][];
  /** For each pixel of the framebuffer, one bit for each sample. */
  samples: Uint8Array;
}

/** A framebuffer's contents, for looking at. Rows run from the bottom up, and samples are averaged. */
export interface Picture {
  target: TargetInfo;
  /** By draw buffer. */
  colors: (Texels | null)[];
  /** Of sample 0. */
  depth: Float32Array | null;
  stencil: Uint8Array | null;
}

/** For each pixel, how many samples have been covered and how many have passed. */
export type Overdraw = Record<'covered' | 'passed', Uint32Array>;
