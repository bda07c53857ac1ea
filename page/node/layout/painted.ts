// Whether a browser would paint an element. It is asked in every frame, so it goes by styles alone and lays nothing out.
import { flatAncestry } from './cascade/flat-tree.ts';
import type { Style } from './cascade/style.ts';
import type { PageLayout } from './page-layout.ts';

/** By document. */
export const LAYOUTS = new WeakMap<Document, PageLayout>();

/** Chromium paints what is within about this many pixels of the viewport. */
const PAINTED_MARGIN = 4000;

/** As by `position: absolute; left: -9999px`. */
function isMovedAway(style: Style): boolean {
  return style.isOutOfFlow && ['left', 'top'].some((side) => (style.length(side, undefined) ?? 0) < -PAINTED_MARGIN);
}

export function isPainted(element: Element): boolean {
  const layout = LAYOUTS.get(element.ownerDocument);
  if (layout === undefined || !element.isConnected) return false;
  const styles = flatAncestry(element).map((it) => layout.styleOf(it));
  return styles[0].get('visibility') === 'visible' && !styles.some((it) => it.display === 'none' || isMovedAway(it));
}
