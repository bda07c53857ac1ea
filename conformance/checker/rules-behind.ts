// Names the rules that a scene's differences fall under. Whether they are allowed at all is decided elsewhere.
import type { Frame } from '../../scene/frame.ts';
import { RULES, type RuleName } from '../verdict.ts';
import type { Candidate, Sheet } from './samples/candidates.ts';
import type { Fragments } from './measure/fragments.ts';
import { clamp } from './latitude.ts';
import { DEPTH } from './instruments/shaders.ts';
import type { DrawStep, Script } from './script/steps.ts';

export function differsAt([ours, reference]: Frame[], number: number): boolean {
  const inBuffer = (name: 'depth' | 'stencil'): boolean =>
    ours[name] !== null && reference[name] !== null && ours[name][number] !== reference[name][number];
  const inColor = [0, 1, 2, 3].some((at) => ours.color[4 * number + at] !== reference.color[4 * number + at]);
  return inColor || inBuffer('depth') || inBuffer('stencil');
}

/** Why the two sides have different numbers of fragments at a pixel. */
function coverageRules(sheets: Sheet[], number: number): RuleName[] {
  const lists = sheets.map(({ candidates }) => candidates.get(number) ?? []);
  const isHeldOtherwise = ({ primitive: { vertices } }: Candidate): boolean => {
    const sizes = sheets.map(({ state, latitude }) =>
      vertices.length === 1
        ? clamp(vertices[0].pointSize, latitude.pointSizes)
        : clamp(state.lineWidth[0], latitude.lineWidths),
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

/** Why the same number of fragments at a pixel have different values, if they have. */
function valueRules([ours, reference]: Fragments[], number: number): RuleName[] {
  const count = ours.starts[number + 1] - ours.starts[number];
  const differ = (our?: ArrayLike<number>, their?: ArrayLike<number>): boolean => {
    for (let layer = 0; layer < count; layer++) {
      if (!Object.is(our?.[ours.starts[number] + layer], their?.[reference.starts[number] + layer])) return true;
    }
    return false;
  };
  const picks = ours.measured.filter((pick) => differ(ours.values[pick], reference.values[pick]));
  const isOffset = ours.plainDepths !== undefined && !differ(ours.plainDepths, reference.plainDepths);
  return picks.map((pick) => (pick === DEPTH && isOffset ? 'polygon-offset' : 'interpolation'));
}

/** Adds to `rules`: `draw` for each draw in turn, and then `finish`, which returns them in the order of the table. */
export function rulesBehind(
  { size: [width, height] }: Script,
  sides: { frame: Frame; fragments: Map<DrawStep, Fragments> }[],
  rules: Set<RuleName>,
): { draw(step: DrawStep, sheets: Sheet[]): void; finish(): RuleName[] } {
  const frames = sides.map(({ frame }) => frame);
  const differing = Array.from({ length: width * height }, (_, number) => differsAt(frames, number));
  /** For each pixel that differs though its fragments are alike so far, the rule of its last write. */
  const unexplained = new Map<number, RuleName>();
  differing.forEach((differs, number) => differs && unexplained.set(number, 'fixed-point-conversion'));
  return {
    draw(step, sheets) {
      const fragments = sides.map((side) => side.fragments.get(step)!);
      const isMiscounted = frames[0].draws[step.draw].samples !== frames[1].draws[step.draw].samples;
      differing.forEach((differs, number) => {
        const [our, their] = fragments.map(({ starts }) => starts[number + 1] - starts[number]);
        if (our + their === 0 || !(differs || (isMiscounted && our !== their))) return;
        const found = our === their ? valueRules(fragments, number) : coverageRules(sheets, number);
        for (const rule of found) rules.add(rule);
        if (found.length > 0) unexplained.delete(number);
        if (!unexplained.has(number)) return;
        if (step.program.uses.textures) unexplained.set(number, 'texture-filtering');
        else if (step.state.enabled.has('BLEND')) unexplained.set(number, 'blend-precision');
      });
    },
    finish() {
      const isShaded = rules.has('shader-precision') || rules.has('texture-filtering') || rules.has('tolerance');
      if (!isShaded) for (const rule of unexplained.values()) rules.add(rule);
      // Only a count or a read differs, which a close comparison of depths or a rounded colour brings about.
      if (rules.size === 0) rules.add('fixed-point-conversion');
      return (Object.keys(RULES) as RuleName[]).filter((name) => rules.has(name));
    },
  };
}
