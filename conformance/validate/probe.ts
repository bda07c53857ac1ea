// Finds out which choices a reference makes where the specification leaves them open, by drawing one small scene.
// Each probe has a row of cells in it, and reads its answer from what was drawn there.
import { DEFAULT_RULES, nearestRule } from '../../rasterizer/core/descriptions/rules.ts';
import createExactContext, { type Rules } from '../../rasterizer/index.ts';
import { type Reference, Unsupported } from '../../reference/reference.ts';
import type { Frame } from '../../scene/frame.ts';
import { record } from '../../scene/recording/record.ts';
import { defineScene } from '../../scene/scene.ts';
import { createPainter, type Painter, rgba, WHITE } from '../suites/kit/painter.ts';
import { times } from '../suites/kit/random.ts';
import { bindNoise } from '../suites/kit/texture.ts';

/** A power of two, so that window coordinates survive the trip through clip coordinates. */
const SIZE = 64;
const STYLE = { color: WHITE };
const LARGEST_DEPTH = 0xffffff;

/** Readings are relative to the probe's bottom row. */
interface Readings {
  isDrawn(x: number, y: number): boolean;
  red(x: number, y: number): number;
  depth(x: number, y: number): number | undefined;
}

interface Probe {
  draw(painter: Painter, bottom: number): void;
  /** `found` has the answers of the probes before it. */
  read(readings: Readings, found: Rules): Partial<Rules>;
}

const FINEST_BITS = 10;
const OFFSET_UNITS = 1024;
/** In different binades, where the gaps between floats differ. */
const OFFSET_DEPTHS = [0.75, 0.1875];

const PROBES: Probe[] = [
  {
    // A left edge 3/4 of 2^-b past a sample snaps back onto it, and draws it, only on a grid of fewer than b bits.
    draw: ({ rectangle }, bottom) =>
      times(FINEST_BITS, (at) => rectangle([4 * at + 1.5 + 0.75 / (2 << at), bottom, 1.5, 1], STYLE)),
    read: ({ isDrawn }) => ({
      subpixelBits: nearestRule(
        'subpixelBits',
        times(FINEST_BITS, (at) => at).filter((at) => !isDrawn(4 * at + 1, 0)).length,
      ),
    }),
  },
  {
    // Column b has a point of size 1 half a step of b bits to the right of the border between two pixels.
    draw: ({ draw }, bottom) =>
      draw(
        'POINTS',
        times(FINEST_BITS, (bits) => [4 * bits + 1 + 0.5 / (1 << bits), bottom + 0.5]),
        STYLE,
      ),
    read: ({ isDrawn }, { subpixelBits }) => ({ pointAndLineTies: isDrawn(4 * subpixelBits, 0) ? 'even' : 'away' }),
  },
  {
    draw: ({ rectangle }, bottom) => rectangle([1, bottom + 0.5, 2, 1], STYLE),
    read: ({ isDrawn }) => ({ horizontalEdge: isDrawn(1, 1) ? 'top' : 'bottom' }),
  },
  {
    draw: ({ rectangle }, bottom) =>
      OFFSET_DEPTHS.forEach((depth, at) =>
        rectangle([2 * at + 1, bottom, 1, 1], { ...STYLE, depth: 'ALWAYS', polygonOffset: [0, OFFSET_UNITS] }, depth),
      ),
    read({ depth }) {
      if (depth(0, 0) === undefined) return {};
      const [far, near] = OFFSET_DEPTHS.map(
        (base, at) => (depth(2 * at + 1, 0)! - base * LARGEST_DEPTH) / OFFSET_UNITS,
      );
      return { polygonOffsetSteps: nearestRule('polygonOffsetSteps', far), floatPolygonOffset: near < far / 2 };
    },
  },
  {
    // This depth is 256 steps. An eighth of a unit rounds away, unless half a step comes with it.
    draw: ({ rectangle }, bottom) =>
      rectangle([1, bottom, 1, 1], { ...STYLE, depth: 'ALWAYS', polygonOffset: [0, 1 / 8] }, 2 ** -16),
    read: ({ depth }) => ({ padPolygonOffset: depth(1, 0) === 257 }),
  },
  {
    // The start is on a corner of two diamonds. The rule decides whether the left pixel is drawn.
    draw: ({ draw }, bottom) =>
      draw(
        'LINES',
        [
          [2, bottom + 2.5],
          [2, bottom + 0.25],
        ],
        STYLE,
      ),
    // The rule is written for a parallelogram whose bottom edge owns its samples.
    read: ({ isDrawn }, { horizontalEdge }) => ({ drawLevelStarts: !isDrawn(1, 2) && horizontalEdge === 'bottom' }),
  },
  {
    // Halfway between texels of 2 and 3.
    draw({ gl, rectangle }, bottom) {
      bindNoise(gl, { width: 2, height: 1, filter: 'LINEAR' });
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 2, 1, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(2, 0, 0, 0, 3, 0, 0, 0));
      rectangle([1, bottom, 1, 1], { fragment: 'color = texture(image, vec2(0.5));' });
    },
    read: ({ red }) => ({ lerpTies: red(1, 0) === 2 ? 'even' : 'up' }),
  },
  {
    // 229 * 152 / 255 is 136.502, just above a half.
    draw({ rectangle }, bottom) {
      rectangle([1, bottom, 1, 1], { color: rgba(229 << 24) });
      rectangle([1, bottom, 1, 1], { color: rgba(152 << 24), blend: { color: ['ZERO', 'SRC_COLOR'] } });
    },
    read: ({ red }) => ({ exactBlendProducts: red(1, 0) === 137 }),
  },
  {
    // Two points of size 6 by the right edge of a viewport: one is a pixel inside it, the other a pixel outside.
    draw({ draw }, bottom) {
      draw('POINTS', '0.75,0,0,1', { ...STYLE, clip: true, size: 6, viewport: [0, bottom, 8, 8] });
      draw('POINTS', '1.25,0,0,1', { ...STYLE, clip: true, size: 6, viewport: [16, bottom, 8, 8] });
    },
    read: ({ isDrawn }) => ({ cutWidePrimitives: !isDrawn(8, 4), keepOutsidePoints: isDrawn(23, 4) }),
  },
];

const bottomOf = (probe: number): number => 1 + 6 * probe;

const SCENE = defineScene({
  name: 'probe of the rules',
  size: [SIZE, SIZE],
  draw(gl) {
    const painter = createPainter(gl);
    PROBES.forEach((probe, at) => probe.draw(painter, bottomOf(at)));
  },
});

function readRules({ color, depth }: Frame): Rules {
  return PROBES.reduce((found, probe, at) => {
    const pixel = (x: number, y: number): number => (bottomOf(at) + y) * SIZE + x;
    const readings: Readings = {
      isDrawn: (x, y) => color[4 * pixel(x, y)] !== 0,
      red: (x, y) => color[4 * pixel(x, y)],
      depth: (x, y) => depth?.[pixel(x, y)],
    };
    return { ...found, ...probe.read(readings, found) };
  }, DEFAULT_RULES);
}

/** The rules nearest to the reference's own. Recorded frames cannot draw the probe, and get the defaults. */
export async function probeRules(reference: Reference): Promise<Rules> {
  const { recording } = await record(SCENE, createExactContext);
  const drawn = await reference.draw(recording).then(readRules, (error: unknown) => {
    if (error instanceof Unsupported) return DEFAULT_RULES;
    throw error;
  });
  const { limits } = reference.capabilities.webgl2;
  const largest = (rule: 'maxLineWidth' | 'maxPointSize', range: string): Partial<Rules> =>
    range in limits ? { [rule]: nearestRule(rule, (limits[range] as number[])[1]) } : {};
  return {
    ...drawn,
    ...largest('maxLineWidth', 'ALIASED_LINE_WIDTH_RANGE'),
    ...largest('maxPointSize', 'ALIASED_POINT_SIZE_RANGE'),
  };
}
