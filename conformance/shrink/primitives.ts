// Takes primitives out of one draw call.
import { coreName } from '../../scene/recording/methods.ts';
import type { Call, Recording, Value } from '../../scene/recording/recording.ts';
import { bytesOf, decode } from '../../scene/recording/values.ts';
import { INDEX_ARRAYS, type IndexType } from '../suites/kit/draw-call.ts';
import { reduce } from './reduce.ts';

/** Where each draw call has these among its arguments. `start` is the first vertex, or the offset of the indices. */
const PARAMETERS: Record<string, { start: number; count: number; type?: number; instances?: number } | undefined> = {
  drawArrays: { start: 1, count: 2 },
  drawArraysInstanced: { start: 1, count: 2, instances: 3 },
  drawElements: { count: 1, type: 2, start: 3 },
  drawElementsInstanced: { count: 1, type: 2, start: 3, instances: 4 },
  drawRangeElements: { count: 3, type: 4, start: 5 },
};

/** A strip, a fan or a loop can lose single vertices. The other modes lose whole primitives. */
const VERTICES_PER_GROUP: Record<string, number | undefined> = { LINES: 2, TRIANGLES: 3 };
/** A longer draw is left at the range that was found. */
const MOST_LISTED = 1 << 16;

/** Whether the scene still fails with these calls in place of the draw. If so, they stay. */
export type Attempt = (replacement: Call[]) => Promise<boolean>;

/** The largest number below `limit` that `works`, if all below that one do. 0 is taken to. */
async function largest(limit: number, works: (amount: number) => Promise<boolean>): Promise<number> {
  let [good, bad] = [0, limit];
  while (bad - good > 1) {
    const middle = Math.floor((good + bad) / 2);
    if (await works(middle)) good = middle;
    else bad = middle;
  }
  return good;
}

/** The index buffer that is bound after `calls`, and what they wrote to it. */
function indexBuffer(calls: Call[], data: Recording['data']): { handle: Value; bytes?: Uint8Array } {
  const scope = { handles: new Map(), data, constant: () => 0 };
  const bound = new Map<Value, Value>();
  const contents = new Map<Value | undefined, Uint8Array>();
  let vertexArray: Value = null;
  for (const { call, args } of calls) {
    if (coreName(call) === 'bindVertexArray') vertexArray = args[0];
    if (args[0] !== 'ELEMENT_ARRAY_BUFFER') continue;
    const buffer = bound.get(vertexArray);
    if (call === 'bindBuffer') bound.set(vertexArray, args[1]);
    const source = decode(args[call === 'bufferData' ? 1 : 2] ?? null, scope);
    const bytes = typeof source === 'number' ? new Uint8Array(Math.max(source, 0)) : bytesOf(source as ArrayBuffer);
    if (call === 'bufferData') contents.set(buffer, bytes);
    const target = call === 'bufferSubData' ? contents.get(buffer)?.subarray(Number(args[1])) : undefined;
    target?.set(bytes.subarray(0, target.length));
  }
  const handle = bound.get(vertexArray) ?? null;
  return { handle, bytes: contents.get(handle) };
}

/** First narrows the draw's range, which keeps the call as it is. Then it lists the vertices, and picks among them. */
export async function shrinkDraw(recording: Recording, original: Call, attempt: Attempt): Promise<void> {
  const at = PARAMETERS[coreName(original.call)];
  if (at === undefined) return;
  const before = recording.calls.slice(0, recording.calls.indexOf(original));
  const type = (at.type === undefined ? undefined : original.args[at.type]) as IndexType | undefined;
  if (type !== undefined && !Object.hasOwn(INDEX_ARRAYS, type)) return;
  const stride = type === undefined ? 1 : INDEX_ARRAYS[type].BYTES_PER_ELEMENT;
  const groupSize = VERTICES_PER_GROUP[original.args[0] as string] ?? 1;

  let draw = original;
  const numberAt = (place: number): number => Number(draw.args[place]);
  /** Moves the arguments at some places by multiples of their steps, as far as the scene still fails. */
  async function move(limit: number, ...steps: [place: number, step: number][]): Promise<void> {
    const moved = (amount: number): Call => ({
      ...draw,
      args: steps.reduce((args, [place, step]) => args.with(place, numberAt(place) + amount * step), draw.args),
    });
    if (Number.isFinite(limit)) draw = moved(await largest(limit, (amount) => attempt([moved(amount)])));
  }
  const groups = (): number => Math.floor(numberAt(at.count) / groupSize);
  if (at.instances !== undefined) await move(numberAt(at.instances), [at.instances, -1]);
  await move(groups(), [at.count, -groupSize]);
  await move(groups(), [at.count, -groupSize], [at.start, groupSize * stride]);

  const [first, count] = [numberAt(at.start) / stride, numberAt(at.count)];
  if (!(groups() > 1 && count <= MOST_LISTED)) return;
  const { handle, bytes = new Uint8Array() } = indexBuffer(before, recording.data);
  const stored = type && new INDEX_ARRAYS[type](bytes.buffer as ArrayBuffer, 0, Math.floor(bytes.length / stride));
  const indices = Array.from({ length: count }, (_, place) =>
    stored === undefined ? first + place : stored[first + place],
  );
  const listType = type ?? (first + count < 0xffff ? 'UNSIGNED_SHORT' : 'UNSIGNED_INT');
  const buffer = `@indices${before.length}`;
  const listed = (values: number[]): Call[] => [
    { call: 'createBuffer', args: [], returns: buffer },
    { call: 'bindBuffer', args: ['ELEMENT_ARRAY_BUFFER', buffer] },
    {
      call: 'bufferData',
      args: ['ELEMENT_ARRAY_BUFFER', { array: INDEX_ARRAYS[listType].name, values }, 'STATIC_DRAW'],
    },
    {
      ...draw,
      call: draw.call.replace(/Arrays|RangeElements/, 'Elements'),
      args: [draw.args[0], values.length, listType, 0, ...(at.instances === undefined ? [] : [numberAt(at.instances)])],
    },
    { call: 'bindBuffer', args: ['ELEMENT_ARRAY_BUFFER', handle] },
  ];
  const parts = Array.from({ length: groups() }, (_, part) => indices.slice(part * groupSize, (part + 1) * groupSize));
  await reduce(parts, (kept) => attempt(listed(kept.flat())));
}
