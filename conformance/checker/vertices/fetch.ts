// Takes attributes out of their arrays (sections 2.9 and 2.1.6).
import type { Attribute } from '../script/buffers.ts';
import { fromHalf } from '../shader/bits.ts';
import { blank, HIGHP, inAllLanes, lowered, raised, type Value } from '../shader/lanes.ts';
import { viewOf } from './uniforms.ts';

interface Layout {
  /** Of a component. A packed one takes no bytes of its own. */
  bytes: number;
  read(view: DataView, offset: number, component: number): number;
  /** What stands for 1, if it is an integer. */
  one?(component: number): number;
}

const integers = (bytes: number, one: number, read: Layout['read']): Layout => ({ bytes, read, one: () => one });

const packed = (isSigned: boolean): Layout => ({
  bytes: 0,
  read(view, offset, component) {
    const [word, rest] = [
      view.getInt32(offset, true) << (component < 3 ? 22 - 10 * component : 0),
      component < 3 ? 22 : 30,
    ];
    return isSigned ? word >> rest : word >>> rest;
  },
  one: (component) => 2 ** ((component < 3 ? 10 : 2) - Number(isSigned)) - 1,
});

const LAYOUTS: Record<string, Layout> = {
  BYTE: integers(1, 2 ** 7 - 1, (view, offset) => view.getInt8(offset)),
  UNSIGNED_BYTE: integers(1, 2 ** 8 - 1, (view, offset) => view.getUint8(offset)),
  SHORT: integers(2, 2 ** 15 - 1, (view, offset) => view.getInt16(offset, true)),
  UNSIGNED_SHORT: integers(2, 2 ** 16 - 1, (view, offset) => view.getUint16(offset, true)),
  INT: integers(4, 2 ** 31 - 1, (view, offset) => view.getInt32(offset, true)),
  UNSIGNED_INT: integers(4, 2 ** 32 - 1, (view, offset) => view.getUint32(offset, true)),
  FLOAT: { bytes: 4, read: (view, offset) => view.getFloat32(offset, true) },
  HALF_FLOAT: { bytes: 2, read: (view, offset) => fromHalf(view.getUint16(offset, true)) },
  INT_2_10_10_10_REV: packed(true),
  UNSIGNED_INT_2_10_10_10_REV: packed(false),
};

/** The first `count` components for each of some elements of the array. Past the buffer's end they are undefined. */
export function fetchAttribute(
  { array, value }: Attribute,
  bytes: Uint8Array,
  elements: number[],
  count: number,
  isFloat: boolean,
): Value {
  if (array === undefined) return value.slice(0, count).map((scalar) => inAllLanes(scalar));
  const [layout, view] = [LAYOUTS[array.type], viewOf(bytes)];
  const size = layout.bytes * array.size || 4;
  return Array.from({ length: count }, (_, component) => {
    if (component >= array.size) return inAllLanes(Number(component === 3));
    const [lanes, one] = [blank(2 * elements.length), array.isNormalized ? layout.one?.(component) : undefined];
    elements.forEach((element, lane) => {
      const start = array.offset + element * (array.stride || size);
      const given = start + size <= bytes.length ? layout.read(view, start + component * layout.bytes, component) : NaN;
      const scalar = one === undefined ? given : Math.max(-1, given / one);
      const isExact = !isFloat || (Math.fround(scalar) === scalar && (one === undefined || scalar === 0));
      lanes[2 * lane] = isExact ? scalar : lowered(scalar, 1, HIGHP);
      lanes[2 * lane + 1] = isExact ? scalar : Math.min(one === undefined ? Infinity : 1, raised(scalar, 1, HIGHP));
    });
    return lanes;
  });
}
