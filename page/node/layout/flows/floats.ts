// Places floats, and finds the room that they leave: CSS 2, section 9.5.
import {
  type Box,
  type Float,
  type Fragment,
  largest,
  outerHeight,
  outerWidth,
  type Placed,
  unknownIfAny,
} from '../boxes/box.ts';
import type { Style } from '../cascade/style.ts';

export interface Opening {
  readonly x: number;
  readonly y: number;
  readonly width: number;
}

/** The highest place from `top` down where something of this size fits between the floats. */
export function findOpening(
  floats: Float[],
  containerWidth: number,
  top: number,
  width: number,
  height: number,
): Opening {
  if (floats.length === 0) return { x: 0, y: top, width: containerWidth };
  const unknown = unknownIfAny([
    top,
    width,
    height,
    ...floats.flatMap((float) => [float.x, float.y, float.width, float.height]),
  ]);
  for (let y = top; ;) {
    const beside = floats.filter((float) => float.y + float.height > y && (float.y <= y || float.y < y + height));
    const x = largest(beside.filter(({ side }) => side === 'left').map((float) => float.x + float.width));
    const right = Math.min(containerWidth, ...beside.filter(({ side }) => side === 'right').map((float) => float.x));
    if (!(Math.max(0, right - x) < width) || right - x === containerWidth || beside.length === 0) {
      return { x: x + unknown, y: y + unknown, width: right - x + unknown };
    }
    y = Math.min(...beside.map((float) => float.y + float.height));
  }
}

/** The bottom of the floats on the sides that `clear` names. */
export function floatsBottom(floats: Float[], clear: string): number {
  return Math.max(
    ...floats.filter(({ side }) => clear === 'both' || clear === side).map(({ y, height }) => y + height),
  );
}

/** The widths of the floats that stand side by side, for measuring a container's content. */
export class FloatRow {
  readonly #widths = { left: 0, right: 0 };

  get width(): number {
    return this.#widths.left + this.#widths.right;
  }

  /** `sides` is a value of `clear`. */
  clear(sides: string): void {
    for (const side of ['left', 'right'] as const) if (sides === side || sides === 'both') this.#widths[side] = 0;
  }

  add(style: Style, width: number): void {
    this.clear(style.get('clear'));
    this.#widths[style.get('float') as 'left' | 'right'] += Math.max(0, width);
  }
}

/** Adds it to `floats`. */
export function placeFloat(floats: Float[], containerWidth: number, top: number, fragment: Fragment): Placed {
  const { style }: Box = fragment.box;
  const side = style.get('float');
  const [width, height] = [outerWidth(fragment), outerHeight(fragment)];
  const highest = Math.max(top, floatsBottom(floats, style.get('clear')), ...floats.map(({ y }) => y));
  const opening = findOpening(floats, containerWidth, highest, width, height);
  const x = side === 'left' ? opening.x : opening.x + opening.width - width;
  floats.push({ side, x, y: opening.y, width, height });
  return { fragment, x: x + fragment.frame.margin.left, y: opening.y + fragment.frame.margin.top };
}
