// Reduces a draw to the keys of its two routines: those parts of its state that change the code.
import { drawBufferState, type DrawDescription, type TextureBinding } from '../../core/descriptions/draw.ts';
import type { Rules } from '../../core/descriptions/rules.ts';
import type { DrawLayout } from '../../stages/common/draw-record.ts';
import type { ProbeKey } from '../../stages/common/probes.ts';
import type { FragmentKey } from '../../stages/fragment/fragment-routine.ts';
import { colorKey, type ColorKey } from '../../stages/output/color.ts';
import { depthStencilKey } from '../../stages/output/depth-stencil.ts';
import type { GeometrySettings } from '../../stages/primitive/settings.ts';
import { samplerKey, type SamplerKey } from '../../stages/texture/index.ts';
import { fetchKey } from '../../stages/vertex/fetch.ts';
import type { VertexKey } from '../../stages/vertex/vertex-routine.ts';

/** A binding never changes, and belongs to one context. */
const keysOfBindings = new WeakMap<TextureBinding, SamplerKey>();

function keyOfBinding(binding: TextureBinding | null, rules: Rules): SamplerKey {
  if (binding === null) return null;
  let key = keysOfBindings.get(binding);
  if (key === undefined) keysOfBindings.set(binding, (key = samplerKey(binding, rules)));
  return key;
}

function samplerKeys(
  { program }: DrawLayout,
  draw: DrawDescription,
  stage: 'vertex' | 'fragment',
  rules: Rules,
): (SamplerKey | null)[] {
  return program.uniforms.samplers.map((slot, i) => (slot[stage] ? keyOfBinding(draw.textures[i], rules) : null));
}

export function vertexKey(
  drawLayout: DrawLayout,
  draw: DrawDescription,
  probe: ProbeKey | null,
  rules: Rules,
): VertexKey {
  return {
    streams: drawLayout.locations.map((location) => fetchKey(draw.attributes[location])),
    samplers: samplerKeys(drawLayout, draw, 'vertex', rules),
    probe,
  };
}

export type OutputKeys = Pick<FragmentKey, 'multisample' | 'depthStencil' | 'colors'>;

export function outputKeys(
  { target, fragment }: DrawDescription,
  { topEdgeOwns, depthClamp }: GeometrySettings,
  rules: Rules,
): OutputKeys {
  return {
    multisample: target.samples > 1 ? { alphaToCoverage: fragment.alphaToCoverage, topEdgeOwns } : null,
    depthStencil: depthStencilKey(target, fragment, depthClamp),
    colors: target.colors.map((attachment, index): ColorKey | null => {
      const state = drawBufferState(fragment, index);
      return attachment === null || state.colorMask === 0 ? null : colorKey(attachment.image.format, state, rules);
    }),
  };
}

export function fragmentKey(
  drawLayout: DrawLayout,
  draw: DrawDescription,
  settings: GeometrySettings,
  probe: ProbeKey | null,
  rules: Rules,
  { multisample, depthStencil, colors } = outputKeys(draw, settings, rules),
): FragmentKey {
  const samplers = samplerKeys(drawLayout, draw, 'fragment', rules);
  return { kind: settings.rasterKind, multisample, depthStencil, colors, samplers, probe };
}

/** Keys are plain data, and two keys of one kind that differ in their fields also differ in the value of one. */
export function sameKey(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Array.isArray(a)) {
    if (a.length !== (b as unknown[]).length) return false;
    for (let i = 0; i < a.length; i++) if (!sameKey(a[i], (b as unknown[])[i])) return false;
    return true;
  }
  for (const field in a) if (!sameKey(a[field as keyof object], b[field as keyof object])) return false;
  return true;
}
