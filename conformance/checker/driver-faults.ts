// Where a driver is known to break the specification, its frame says nothing about ours.
import type { Frame } from '../../scene/frame.ts';
import type { Violation } from '../validate/verdict.ts';
import type { Vertex } from './samples/vertex.ts';
import type { DrawStep } from './script/steps.ts';
import { CUBE } from './script/textures.ts';
import { calls } from './shader/calls.ts';

interface DriverFault {
  driver: RegExp;
  shows(step: DrawStep, fault: Violation['fault'], suspect: Suspect): boolean;
  /** Whether it can show at a pixel where the draw has no fragment. */
  strays?: true;
  text: string;
}

const SIDE_PLANES = 0b1111;

const DRIVER_FAULTS: DriverFault[] = [
  {
    driver: /SwiftShader/,
    shows: (_, __, { ws }) => ws.includes(0),
    text: 'SwiftShader loses, or interpolates wrongly across, a primitive that has a vertex at w = 0',
  },
  {
    driver: /SwiftShader/,
    shows: ({ program, bindings }, fault) =>
      fault === 'color' &&
      calls(program.fragment, /^texture\w*Offset$/) &&
      [...bindings.values()].some(({ parameters }) => parameters.MIN_FILTER.endsWith('MIPMAP_LINEAR')),
    text: "SwiftShader adds a lookup's offset twice in the second of two levels",
  },
  {
    driver: /SwiftShader/,
    shows: ({ program, bindings }, fault) =>
      fault === 'color' &&
      calls(program.fragment, /^textureGrad$/) &&
      [...bindings.values()].some(({ target }) => target === CUBE),
    text: "SwiftShader chooses a cube map's level from gradients that it has not projected onto the face",
  },
  {
    driver: /SwiftShader/,
    shows: ({ mode, state }) => !mode.startsWith('TRIANGLE') && state.enabled.has('POLYGON_OFFSET_FILL'),
    text: 'SwiftShader gives points and lines a polygon offset',
  },
  {
    driver: /SwiftShader/,
    shows: ({ mode }, _, { ws }) => mode.startsWith('LINE') && ws.some((w) => w < 0),
    text: 'SwiftShader loses some lines that have a vertex behind the eye',
  },
  {
    driver: /SwiftShader/,
    shows: (_, __, { countedEnds = [] }) => countedEnds.some(({ outcode }) => (outcode & SIDE_PLANES) !== 0),
    text: 'SwiftShader has a fragment too many or too few in some columns of a line that a side of the clip volume cuts',
  },
  {
    // Mesa 22 comes with LLVM 15.
    driver: /llvmpipe \(LLVM 15\./,
    shows: ({ state, target }) => target.samples > 1 && state.enabled.has('SCISSOR_TEST'),
    strays: true,
    text: 'Mesa 22 draws samples just left of and below the scissor box',
  },
  {
    driver: /llvmpipe \(LLVM (?!15\.)/,
    shows: ({ mode, state, target }) =>
      mode.startsWith('LINE') && target.samples > 1 && state.enabled.has('SCISSOR_TEST'),
    strays: true,
    text: 'Mesa 26 draws multisampled lines a little past the left and the bottom of the scissor box',
  },
  {
    driver: /llvmpipe \(LLVM (?!15\.)/,
    shows: ({ state, target: { colors } }, fault) =>
      fault === 'color' &&
      state.enabled.has('BLEND') &&
      state.blendFuncSeparate.includes('SRC_ALPHA_SATURATE') &&
      colors.some((surface) => surface?.image.format.kind === 'float' && surface.image.format.bits.length < 4),
    text: 'Mesa 26 takes SRC_ALPHA_SATURATE for 0 in floats without alpha, even where the source alpha is negative',
  },
];

/** A draw that may be behind a violation. */
export interface Suspect {
  step: DrawStep;
  /** Of the vertices of its primitives that may be at the pixel, or of all if the violation is of no one pixel. */
  ws: number[];
  /** If the violation is in the count of a line's fragments: that line's vertices. */
  countedEnds?: Vertex[];
}

/** The fault of the reference that accounts for a violation. */
export const driverFaultBehind = (
  fault: Violation['fault'],
  suspects: Suspect[],
  { driver: name }: Frame,
): string | undefined =>
  DRIVER_FAULTS.find(
    ({ driver, shows, strays }) =>
      driver.test(name) && suspects.some((one) => (strays || one.ws.length > 0) && shows(one.step, fault, one)),
  )?.text;
