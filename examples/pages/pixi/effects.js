// The filters. webpack puts this module in a chunk that the page loads when it gets this far.
import { BlurFilter, ColorMatrixFilter } from 'pixi.js';

export function addEffects({ halo, farHill }) {
  const blur = new BlurFilter({ strength: 18, quality: 3 });
  blur.padding = 64;
  halo.filters = blur;
  const haze = new ColorMatrixFilter();
  haze.hue(70);
  haze.brightness(0.8, true);
  farHill.filters = haze;
}
