// Says why a draw leaves no pixel, from what its stages counted.
import { type DrawInputs, type DrawEntry, inputsOf, type Journal } from '../../rasterizer/journal.ts';
import type { DrawTrace, Funnel, TargetInfo } from '../../rasterizer/trace.ts';
import type { StepResult } from '../replay/playback.ts';
import { nounOf } from './wording.ts';

type Loss = [count: number, how: string];

/** Such as "all 12 triangles are culled", or "of 12 triangles, 5 are ... and 7 are ...". */
function describeLosses(total: number, noun: string, losses: Loss[]): string {
  const real = losses.filter(([count]) => count > 0);
  if (real.length === 1)
    return total === 1 ? `its one ${noun} is ${real[0][1]}` : `all ${total} ${noun}s are ${real[0][1]}`;
  const parts = real.map(([count, how]) => `${count} ${count === 1 ? 'is' : 'are'} ${how}`);
  return `of ${total} ${noun}s, ${new Intl.ListFormat('en-GB').format(parts)}`;
}

function howClipped({ fates, outside }: Funnel): string {
  const [cause] = (['notFinite', 'near', 'far', 'left', 'right', 'bottom', 'top'] as const).filter(
    (plane) => outside[plane] === fates.clipped,
  );
  const distance = Object.entries(outside).find(([plane, count]) => plane.startsWith('gl_') && count === fates.clipped);
  if (cause === undefined)
    return distance === undefined ? 'outside the clip volume' : `dropped for a negative ${distance[0]}`;
  if (cause === 'notFinite') return 'clipped for a gl_Position that is NaN or infinite';
  return cause === 'near' ? 'behind the near plane' : `beyond the ${cause} plane`;
}

function whyNoRoom(name: string, box: number[] | null, target: TargetInfo): string | null {
  if (box === null) return null;
  const [x, y, width, height] = box;
  if (width === 0 || height === 0) return `the ${name} is empty (${width}x${height})`;
  const isOutside = x >= target.width || y >= target.height || x + width <= 0 || y + height <= 0;
  return isOutside ? `the ${name} (${box.join(', ')}) lies outside the framebuffer` : null;
}

function whyNoSample({ state, funnel, target }: DrawTrace): string {
  const { fates } = funnel;
  const faces = state.cullFace === 'FRONT_AND_BACK' ? 'either way' : state.cullFace?.toLowerCase();
  const isWound = fates.culled === funnel.primitives && state.cullFace !== 'FRONT_AND_BACK';
  const winding = isWound
    ? `, so ${funnel.primitives === 1 ? 'its' : 'their'} winding is likely the wrong way round`
    : '';
  const where = state.scissor === null ? '' : ' inside the scissor box';
  return (
    whyNoRoom('viewport', state.viewport, target) ??
    whyNoRoom('scissor box', state.scissor, target) ??
    (funnel.zeroW === funnel.primitives
      ? 'every vertex has a gl_Position whose w is 0, which leaves it no place in the window'
      : null) ??
    describeLosses(funnel.primitives, nounOf(state), [
      [fates.clipped, howClipped(funnel)],
      [
        fates.culled,
        `culled for facing ${faces} (cullFace is ${state.cullFace}, frontFace is ${state.frontFace})${winding}`,
      ],
      [fates.degenerate, 'culled for having no area'],
      [fates.scissored, 'outside the scissor box'],
      [fates.missed + fates.rasterized, `covering no sample${where}`],
    ])
  );
}

function whyNothingDrawn(trace: DrawTrace): string | null {
  const { state, funnel, target } = trace;
  const { samplesCovered, discarded, stencilFailed, depthFailed } = funnel;
  if (funnel.primitives === 0) return `its vertices make no whole ${nounOf(state)}`;
  if (state.rasterizerDiscard) return 'RASTERIZER_DISCARD is on';
  if (samplesCovered === 0) return whyNoSample(trace);
  if (funnel.samplesPassed === 0) {
    return describeLosses(samplesCovered, 'covered sample', [
      [discarded, 'discarded by the fragment shader'],
      [stencilFailed, 'failing the stencil test'],
      [depthFailed, `failing the depth test (${state.depthFunc})`],
      [samplesCovered - discarded - stencilFailed - depthFailed, 'masked off by sample coverage'],
    ]);
  }
  const masks = target.colors.flatMap((format, at) =>
    format === null ? [] : (state.drawBuffers?.[at] ?? state).colorMask,
  );
  const isMasked = masks.length > 0 && masks.every((mask) => mask === '');
  return isMasked ? 'its samples pass, but the colour mask lets no channel be written' : null;
}

/** An input that is a likely reason for a loss which a shader decides. */
function suspectOf({ funnel }: DrawTrace, { uniforms, textures }: DrawInputs): string {
  const { primitives, fates, zeroW, discarded } = funnel;
  const isGeometry = zeroW === primitives || fates.clipped + fates.degenerate + fates.missed === primitives;
  const texture = textures.find(({ incomplete }) => incomplete !== null);
  const [matrix] =
    Object.entries(uniforms).find(
      ([, value]) => Array.isArray(value) && value.length >= 9 && value.every((part) => part === 0),
    ) ?? [];
  const [nan] = Object.entries(uniforms).find(([, value]) => [value].flat().some((part) => Number.isNaN(part))) ?? [];
  if (isGeometry && nan !== undefined) return `, and the uniform ${nan} has a NaN`;
  if (isGeometry && matrix !== undefined) return `, and the uniform ${matrix} is all zeros`;
  const isShaders = isGeometry || discarded > 0;
  return isShaders && texture !== undefined
    ? `, and the texture of ${texture.name} is incomplete (${texture.incomplete})`
    : '';
}

/** Null if it leaves a pixel. `journal` is that of the replay, which must still be open. */
export function whyEmpty({ error, draws, entries }: StepResult, journal?: Journal): string | null {
  if (error !== null) return `WebGL refused the call with ${error}`;
  if (draws.length === 0) return 'it names no vertex or no instance';
  const reasons = draws.map((trace, part) => {
    const reason = whyNothingDrawn(trace);
    const entry = entries[part] as DrawEntry;
    return reason === null || journal === undefined || trace.funnel.primitives === 0
      ? reason
      : reason + suspectOf(trace, inputsOf(journal, entry));
  });
  return reasons.includes(null) ? null : [...new Set(reasons)].join('; ');
}
