// Where a driver is known to break the specification, its frame says nothing about ours.
import type { Frame } from '../../scene/frame.ts';
import type { Violation } from '../validate/verdict.ts';
import type { VertexTable } from './measure/vertices.ts';
import type { DrawStep, Script } from './script/steps.ts';
import { CUBE } from './script/textures.ts';

interface DriverFault {
  driver: RegExp;
  shows(violation: Violation, step: DrawStep, vertices: VertexTable): boolean;
  /** Whether it can show outside the draw, where a violation is put down to another or to none. */
  strays?: true;
  text: string;
}

const DRIVER_FAULTS: DriverFault[] = [
  {
    driver: /SwiftShader/,
    shows: (_, __, { columns }) =>
      columns[3].some((w, cell) => w === 0 && columns.slice(0, 3).some((column) => column[cell] !== 0)),
    text: 'SwiftShader interpolates wrongly across a primitive that has a vertex at w = 0',
  },
  {
    driver: /SwiftShader/,
    shows: ({ fault }, { program, bindings }) =>
      fault === 'texture' &&
      program.sites.some(({ hasOffset }) => hasOffset) &&
      bindings.some(({ parameters }) => parameters.MIN_FILTER.endsWith('MIPMAP_LINEAR')),
    text: "SwiftShader adds a lookup's offset twice in the second of two levels",
  },
  {
    driver: /SwiftShader/,
    shows: ({ fault }, { program, bindings }) =>
      fault === 'texture' &&
      program.sites.some(({ mode }) => mode === 'grad') &&
      bindings.some(({ target }) => target === CUBE),
    text: "SwiftShader chooses a cube map's level from gradients that it has not projected onto the face",
  },
  {
    driver: /SwiftShader/,
    shows: ({ fault }, { mode, state }) =>
      fault === 'depth' && !mode.startsWith('TRIANGLE') && state.enabled.has('POLYGON_OFFSET_FILL'),
    text: 'SwiftShader gives points and lines a polygon offset',
  },
  {
    driver: /SwiftShader/,
    shows: ({ fault }, { mode }, { columns }) =>
      fault === 'coverage' && mode.startsWith('LINE') && columns[3].some((w) => w < 0),
    text: 'SwiftShader loses some lines that have a vertex behind the eye',
  },
  {
    // Mesa 22 comes with LLVM 15.
    driver: /llvmpipe \(LLVM 15\./,
    shows: (_, { state, target }) => target.samples > 1 && state.enabled.has('SCISSOR_TEST'),
    strays: true,
    text: 'Mesa 22 draws samples just left of and below the scissor box',
  },
  {
    driver: /llvmpipe \(LLVM (?!15\.)/,
    shows: ({ fault }, { state, target: { colors } }) =>
      fault === 'color' &&
      state.enabled.has('BLEND') &&
      state.blendFuncSeparate.includes('SRC_ALPHA_SATURATE') &&
      colors.some((surface) => surface?.image.format.kind === 'float' && surface.image.format.bits.length < 4),
    text: 'Mesa 26 takes SRC_ALPHA_SATURATE for 0 in floats without alpha, even where the source alpha is negative',
  },
];

/** The fault of the reference that accounts for every violation, if there is one. */
export function driverFaultBehind(
  violations: Violation[],
  { draws }: Script,
  { frame, vertices }: { frame: Frame; vertices: Map<DrawStep, VertexTable> },
): string | undefined {
  const causes = violations.filter(({ side }) => side !== 'both');
  const isBehind = ({ driver, shows, strays }: DriverFault, violation: Violation): boolean =>
    violation.side === 'reference' &&
    driver.test(frame.driver) &&
    draws.some((step) => (strays || step.draw === violation.draw) && shows(violation, step, vertices.get(step)!));
  return DRIVER_FAULTS.find((fault) => causes.length > 0 && causes.every((cause) => isBehind(fault, cause)))?.text;
}
