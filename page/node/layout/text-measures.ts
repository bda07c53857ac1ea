// Measures text for layout, and keeps the results until the page's fonts change.
import { measureText } from '../fonts/index.ts';
import type { Realm } from '../realm/realm.ts';
import type { TextMeasures } from './cascade/cascade.ts';
import type { FontMetrics } from './cascade/style.ts';

/** A counter makes a new word in every frame. */
const MOST_WIDTHS_KEPT = 10_000;

export function createTextMeasures(realm: Realm): TextMeasures & { forget(): void } {
  const metrics = new Map<string, FontMetrics>();
  const widths = new Map<string, number>();
  return {
    metricsOf(font) {
      if (!metrics.has(font)) {
        const { ascent, descent, lineGap, xHeight } = measureText(realm, font, '');
        metrics.set(font, { ascent, descent, lineGap: Math.round(lineGap), xHeight });
      }
      return metrics.get(font)!;
    },
    widthOf(font, text) {
      const key = `${font}\n${text}`;
      if (widths.size > MOST_WIDTHS_KEPT) widths.clear();
      if (!widths.has(key)) widths.set(key, measureText(realm, font, text).width);
      return widths.get(key)!;
    },
    forget() {
      metrics.clear();
      widths.clear();
    },
  };
}
