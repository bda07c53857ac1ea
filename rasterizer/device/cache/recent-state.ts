// Most draws have the state of the draw before, but for their uniforms, textures and vertices. So what was worked out
// from that state is kept, and comparing a few numbers takes the place of working it out again.
import type { Varyings } from '../../compiler/glsl/index.ts';
import type { DrawDescription, RenderTarget } from '../../core/descriptions/draw.ts';
import type { Rules } from '../../core/descriptions/rules.ts';
import { StateCopies } from '../../core/descriptions/state-copies.ts';
import { primitiveKind } from '../../stages/primitive/assemble.ts';
import { GeometrySettings } from '../../stages/primitive/settings.ts';
import { outputKeys, type OutputKeys } from './keys.ts';

export function geometrySettings(
  { mode, raster, target }: DrawDescription,
  rules: Rules,
  varyings?: Varyings,
): GeometrySettings {
  const { width, height, samples, depth } = target;
  const depthBits = depth?.image.format.depth?.bits ?? 24;
  return new GeometrySettings(primitiveKind(mode), raster, { width, height, samples, depthBits }, rules, varyings);
}

export class RecentState {
  /** Of the last draw that `update` was given. */
  settings!: GeometrySettings;
  outputKeys!: OutputKeys;
  private readonly copies = new StateCopies();
  private target: RenderTarget | null = null;
  private varyings: Varyings | null = null;

  constructor(readonly rules: Rules) {}

  update(draw: DrawDescription, varyings: Varyings): void {
    const { copies, rules } = this;
    const { raster, fragment } = copies;
    copies.update(draw);
    const isSameRaster = copies.raster === raster && draw.target === this.target;
    if (!isSameRaster || varyings !== this.varyings || primitiveKind(draw.mode) !== this.settings.kind) {
      this.settings = geometrySettings(draw, rules, varyings);
    }
    if (!isSameRaster || copies.fragment !== fragment) this.outputKeys = outputKeys(draw, this.settings, rules);
    this.target = draw.target;
    this.varyings = varyings;
  }
}
