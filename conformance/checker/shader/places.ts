// Parts of variables, to read or to write: members, swizzles and elements.
import { clamp } from '../tolerances.ts';
import { blank, highAt, type Lanes, lowAt, type Value } from './lanes.ts';

/** A variable or a part of one, with its indices worked out. */
export interface Place {
  read(): Value;
  write(value: Value): void;
}

export const partOf = (whole: Place, components: readonly number[]): Place => ({
  read() {
    const value = whole.read();
    return components.map((at) => value[at]);
  },
  write(part) {
    const value = [...whole.read()];
    components.forEach((at, from) => (value[at] = part[from]));
    whole.write(value);
  },
});

/** For an index that differs between lanes or is in doubt. One that is out of range may give any element, or zero. */
export function elementOf(whole: Place, index: Lanes, count: number, lanes: number): Place {
  const isInside = (lane: number): boolean => lowAt(index, lane) >= 0 && highAt(index, lane) < count;
  const firstAt = (lane: number): number => (isInside(lane) ? lowAt(index, lane) : 0);
  const lastAt = (lane: number): number => (isInside(lane) ? highAt(index, lane) : count - 1);
  return {
    read() {
      const value = whole.read();
      const size = value.length / count;
      return Array.from({ length: size }, (_, component) => {
        const result = blank(2 * lanes);
        for (let lane = 0; lane < lanes; lane++) {
          let [low, high] = isInside(lane) ? [Infinity, -Infinity] : [0, 0];
          for (let element = firstAt(lane); element <= lastAt(lane); element++) {
            low = Math.min(low, lowAt(value[element * size + component], lane));
            high = Math.max(high, highAt(value[element * size + component], lane));
          }
          [result[2 * lane], result[2 * lane + 1]] = [low, high];
        }
        return result;
      });
    },
    write(part) {
      const written = whole.read().map((old, at) => {
        const [element, given, result] = [Math.floor(at / part.length), part[at % part.length], blank(2 * lanes)];
        for (let lane = 0; lane < lanes; lane++) {
          const isReached = element === clamp(element, [firstAt(lane), lastAt(lane)]);
          const [first, second] = [isReached ? given : old, isReached && firstAt(lane) === lastAt(lane) ? given : old];
          result[2 * lane] = Math.min(lowAt(first, lane), lowAt(second, lane));
          result[2 * lane + 1] = Math.max(highAt(first, lane), highAt(second, lane));
        }
        return result;
      });
      whole.write(written);
    },
  };
}
