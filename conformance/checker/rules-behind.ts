// Names the rules that a scene's differences fall under. Whether they are allowed at all is decided elsewhere.
import type { Frame } from '../../scene/frame.ts';
import { RULES, type RuleName } from '../validate/verdict.ts';
import { DEPTH } from './instrumentation/shaders.ts';
import type { Fragments } from './measure/fragments.ts';
import type { Candidate, CoverageMap } from './samples/candidates.ts';
import type { DrawStep, Script } from './script/steps.ts';
import { clamp } from './tolerances.ts';

export function differsAt([ours, reference]: Frame[], number: number): boolean {
  const inBuffer = (name: 'depth' | 'stencil'): boolean =>
    ours[name] !== null && reference[name] !== null && ours[name][number] !== reference[name][number];
  const inColor = [0, 1, 2, 3].some((at) => ours.color[4 * number + at] !== reference.color[4 * number + at]);
  return inColor || inBuffer('depth') || inBuffer('stencil');
}

/** Why the two sides have different numbers of fragments at a pixel. */
function coverageRules(coverageMaps: CoverageMap[], number: number): RuleName[] {
  const lists = coverageMaps.map(({ candidates }) => candidates.get(number) ?? []);
  const isHeldOtherwise = ({ primitive: { vertices } }: Candidate): boolean => {
    const sizes = coverageMaps.map(({ state, tolerances }) =>
      vertices.length === 1
        ? clamp(vertices[0].pointSize, tolerances.pointSizes)
        : clamp(state.lineWidth[0], tolerances.lineWidths),
    );
    return vertices.length < 3 && sizes[0] !== sizes[1];
  };
  if (lists.flat().some(isHeldOtherwise)) return ['size-limits'];
  if (lists[1].some(({ rule, mayBeMissed }) => rule === 'steep-line-first-pixel' && mayBeMissed))
    return ['steep-line-first-pixel'];
  const rules = lists
    .flat()
    .flatMap(({ rule }) => (rule === 'steep-line-first-pixel' ? 'line-rasterization' : (rule ?? [])));
  return rules.includes('wide-primitive-clipping') ? ['wide-primitive-clipping'] : rules;
}

/** Why the same number of fragments at a sample have different values, if they have. */
function valueRules({ bindings }: DrawStep, [ours, reference]: Fragments[], cell: number): RuleName[] {
  const count = ours.starts[cell + 1] - ours.starts[cell];
  const differ = (our?: ArrayLike<number>, their?: ArrayLike<number>): boolean => {
    for (let layer = 0; layer < count; layer++) {
      if (!Object.is(our?.[ours.starts[cell] + layer], their?.[reference.starts[cell] + layer])) return true;
    }
    return false;
  };
  const picks = ours.measured.filter((pick) => differ(ours.values[pick], reference.values[pick]));
  const isOffset = ours.plainDepths !== undefined && !differ(ours.plainDepths, reference.plainDepths);
  const rules = picks.map((pick): RuleName => (pick === DEPTH && isOffset ? 'polygon-offset' : 'interpolation'));
  const isFiltered = ours.results.some((words, lookup) =>
    words.slice(0, 4).some((word, at) => differ(word, reference.results[lookup]?.[at])),
  );
  const filtersLinearly = bindings.some(
    ({ parameters }) => `${parameters.MIN_FILTER}${parameters.MAG_FILTER}` !== 'NEARESTNEAREST',
  );
  if (!isFiltered || !filtersLinearly) return rules;
  const isAnisotropic = bindings.some(({ parameters }) => parameters.MAX_ANISOTROPY > 1);
  return [...rules, isAnisotropic ? 'anisotropic-filtering' : 'texture-filtering'];
}

/** Adds to `rules`: `draw` for each draw and sample in turn, and then `finish`, which returns them in order. */
export function rulesBehind(
  { steps, drawingBuffer }: Script,
  sides: { frame: Frame; fragments: Map<DrawStep, Fragments> }[],
  rules: Set<RuleName>,
): { draw(step: DrawStep, coverageMaps: CoverageMap[], sample: number): void; finish(): RuleName[] } {
  const frames = sides.map(({ frame }) => frame);
  const differing = Array.from({ length: frames[0].width * frames[0].height }, (_, number) =>
    differsAt(frames, number),
  );
  /** For each pixel that differs though its fragments are alike so far, the rule of its last write. */
  const unexplained = new Map<number, RuleName>();
  differing.forEach((differs, number) => differs && unexplained.set(number, 'fixed-point-conversion'));
  return {
    draw(step, coverageMaps, sample) {
      const { size, samples, colors } = step.target;
      const fragments = sides.map((side) => side.fragments.get(step)!);
      const isMiscounted = frames[0].draws[step.draw].samples !== frames[1].draws[step.draw].samples;
      // Where a pixel of any other image ends up is not known, so each of its differences counts.
      const isShown = colors[0]?.image === drawingBuffer.colors[0]!.image;
      for (let number = 0; number < size[0] * size[1]; number++) {
        const cell = sample * size[0] * size[1] + number;
        const [our, their] = fragments.map(({ starts }) => starts[cell + 1] - starts[cell]);
        if (our + their === 0 || !(!isShown || differing[number] || (isMiscounted && our !== their))) continue;
        const coverage = (): RuleName[] => (samples > 1 ? ['multisampling'] : coverageRules(coverageMaps, number));
        const found = our === their ? valueRules(step, fragments, cell) : coverage();
        for (const rule of found) rules.add(rule);
        if (!isShown || !unexplained.has(number)) continue;
        if (found.length > 0) unexplained.delete(number);
        else if (step.state.enabled.has('BLEND')) unexplained.set(number, 'blend-precision');
      }
    },
    finish() {
      const causes = ['shader-precision', 'tolerance', 'render-target-rounding', 'mipmap-generation'] as const;
      const copies = steps.filter((step) => step.kind === 'copy');
      const isCopied = unexplained.size > 0 || rules.has('render-target-rounding');
      if (isCopied && copies.some(({ source }) => source.samples > 1)) rules.add('multisampling');
      else if (!causes.some((rule) => rules.has(rule))) for (const rule of unexplained.values()) rules.add(rule);
      if (isCopied && copies.some(({ isLinear }) => isLinear)) rules.add('blit-filtering');
      // Only a count or a read differs, which a close comparison of depths or a rounded colour brings about.
      if (rules.size === 0) rules.add('fixed-point-conversion');
      return (Object.keys(RULES) as RuleName[]).filter((name) => rules.has(name));
    },
  };
}
