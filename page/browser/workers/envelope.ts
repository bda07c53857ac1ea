// Lets what we know of an object travel with it, in a message between a worker and its parent. The message is put in an
// envelope beside a list of those objects. Cloning keeps their identity, so the receiver finds the same ones in both.
import { interfaceOf } from '../wrap.ts';
import type { Endpoint, Link } from './link.ts';

const KEY = 'exact-gl envelope';

/** A message is searched only this far for objects that it clones. Those that it transfers are always found. */
const MOST_SEARCHED = 2000;

interface Carried {
  notes: WeakMap<object, unknown>;
  onSent?(object: object, to: Link): void;
}

interface Envelope {
  message: unknown;
  notes: [name: string, object: object, note: unknown][];
}

const CARRIED = new Map<string, Carried>();

/** From now on, each entry of `notes` follows its object. Both sides must ask for it under one name. */
export function carry<Note>(name: string, notes: WeakMap<object, Note>, onSent?: Carried['onSent']): void {
  CARRIED.set(name, { notes, onSent });
}

/** It calls no getter, since cloning will. */
export function objectsIn(message: unknown, transfer: unknown): Set<unknown> {
  const found = new Set<unknown>([message]);
  for (const value of found) {
    const kind = interfaceOf(value);
    if (kind !== 'Object' && kind !== 'Array') continue;
    if (found.size + (kind === 'Array' ? (value as unknown[]).length : 0) > MOST_SEARCHED) continue;
    for (const key of Object.keys(value as object)) {
      const member: unknown = Object.getOwnPropertyDescriptor(value, key)?.value;
      if (typeof member === 'object' && member !== null) found.add(member);
    }
  }
  const list: unknown = Array.isArray(transfer) ? transfer : (transfer as StructuredSerializeOptions | null)?.transfer;
  if (Array.isArray(list)) for (const object of list) found.add(object);
  return found;
}

/** `post` is the browser's `postMessage`, and `args` are what the page gave it. */
export function postWithNotes(post: (args?: unknown[]) => unknown, args: unknown[], to: Link): void {
  const [message, transfer] = args;
  const notes: Envelope['notes'] = [];
  for (const object of objectsIn(message, transfer) as Set<object>) {
    for (const [name, { notes: known }] of CARRIED)
      if (known.has(object)) notes.push([name, object, known.get(object)]);
  }
  if (notes.length === 0) return void post();
  post([{ [KEY]: { message, notes } satisfies Envelope }, ...args.slice(1)]);
  for (const [name, object] of notes) CARRIED.get(name)!.onSent?.(object, to);
}

/** It must come before any listener of the page's. */
export function openEnvelopes(endpoint: Endpoint): void {
  const open = (event: MessageEvent): void => {
    const envelope = (event.data as Record<string, Envelope | undefined> | null | undefined)?.[KEY];
    if (envelope === undefined) return;
    for (const [name, object, note] of envelope.notes) CARRIED.get(name)!.notes.set(object, note);
    Object.defineProperty(event, 'data', { value: envelope.message, configurable: true });
  };
  endpoint.addEventListener('message', open, { capture: true });
}
