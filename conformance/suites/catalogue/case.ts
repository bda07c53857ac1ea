// What a case is, and how a table of drawings becomes a group of cases.

import { defineScene, type Scene, type Size } from '../../../scene/scene.ts';
import { BACKGROUND, createPainter, type Painter } from '../kit/painter.ts';
import { clear } from '../kit/state.ts';

/** A scene named `group/case`. */
export type Case = Scene;

export type Paint = (painter: Painter) => unknown;

export type Entry = Paint | ({ paint: Paint } & Partial<Pick<Case, 'size' | 'attributes'>>);

export type Table = Record<string, Entry>;

/** A power of two, so that window coordinates survive the trip through clip coordinates bit for bit. */
const USUAL_SIZE: Size = [64, 64];

/** Each case starts on the background colour, with depth 1 and stencil 0. */
export function group(groupName: string, ...tables: Table[]): Case[] {
  return tables.flatMap(Object.entries<Entry>).map(([name, entry]) => {
    const { paint, size = USUAL_SIZE, attributes } = typeof entry === 'function' ? { paint: entry } : entry;
    const draw: Scene['draw'] = (gl) => {
      clear(gl, { color: BACKGROUND });
      return paint(createPainter(gl));
    };
    return defineScene({ name: `${groupName}/${name}`, size, attributes, draw });
  });
}

export function sized(width: number, height: number, paint: Paint): Entry {
  return { size: [width, height], paint };
}

/** One case for each value. The `*` in `pattern` stands for the value, as in `strip-*` and `strip-unsigned-byte`. */
export function each<const Value extends string | number>(
  pattern: string,
  values: readonly Value[],
  make: (value: Value) => Entry,
): Table {
  const spell = (value: Value): string => String(value).toLowerCase().replaceAll('_', '-');
  return Object.fromEntries(values.map((value) => [pattern.replace('*', spell(value)), make(value)]));
}

/** One case for each row of a table. The `*` in `pattern` stands for the row's key. */
export function rows<Row>(pattern: string, table: Record<string, Row>, make: (row: Row) => Entry): Table {
  return each(pattern, Object.keys(table), (key) => make(table[key]));
}
