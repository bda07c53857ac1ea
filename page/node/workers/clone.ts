// HTML's structured clone, in one pass: the copy is built straight from the target realm's own classes.
import { types } from 'node:util';
import { cloneForeignBlob } from '../loading/blob.ts';
import { CLONE, type Cloneable, TRANSFER, type Transferable } from '../realm/cloneable.ts';
import type { Realm } from '../realm/realm.ts';
import { isDetached, moveBuffer, shareModule } from './engine-objects.ts';

export interface Cloned {
  /** The realm that the rest belongs to. */
  realm: Realm;
  data: unknown;
  /** What the objects of the transfer list became. */
  transferred: object[];
}

const ERRORS = ['Error', 'EvalError', 'RangeError', 'ReferenceError', 'SyntaxError', 'TypeError', 'URIError'] as const;

/** The tags of the engine's objects that have hidden state and no global class. */
const HIDDEN_STATE = /Iterator$|Generator$|^(WebAssembly|Intl)\.|^(Module|Arguments)$/;

/** Errors are thrown in `source`. If the value cannot be cloned, nothing has been transferred. */
export function clone(source: Realm, target: Realm, value: unknown, transferList: Iterable<unknown> = []): Cloned {
  return new Cloner(source, target).run(value, [...transferList]);
}

/** Stands for a transferred object, or a view of a transferred buffer, until all the rest has been cloned. */
class Pending {
  #value: object | undefined;

  constructor(private readonly make: () => object) {}

  get value(): object {
    return (this.#value ??= this.make());
  }
}

function settled(value: unknown): unknown {
  return value instanceof Pending ? value.value : value;
}

type Properties = Record<string | number, unknown>;

class Cloner {
  /** The standard's "memory", which keeps cycles and shared objects as they are. */
  readonly #copies = new Map<unknown, object>();
  readonly #afterTransfer: (() => void)[] = [];
  readonly #builtIns: Realm['builtIns'];

  constructor(
    private readonly source: Realm,
    private readonly target: Realm,
  ) {
    this.#builtIns = target.builtIns;
  }

  run(value: unknown, transferList: unknown[]): Cloned {
    const transfers = transferList.map((object) => this.#planTransfer(object));
    const data = this.#copy(value);
    const transferred = transfers.map((transfer) => transfer.value);
    for (const step of this.#afterTransfer) step();
    return { realm: this.target, data: settled(data), transferred };
  }

  #planTransfer(object: unknown): Pending {
    if (Object(object) !== object) throw this.source.error('TypeError', 'A transfer list can hold only objects.');
    if (this.#copies.has(object)) throw this.#refusal('An object is in the transfer list twice.');
    const isBuffer = types.isArrayBuffer(object);
    if (isBuffer && isDetached(object)) throw this.#refusal('An ArrayBuffer in the transfer list is already detached.');
    if (!isBuffer && !(TRANSFER in (object as object))) {
      throw this.#refusal(`An object of the class ${tagOf(object)} cannot be transferred.`);
    }
    const transfer = new Pending(() => {
      const moved = isBuffer ? moveBuffer(object, this.target) : (object as Transferable)[TRANSFER](this.target);
      if (moved === undefined) throw this.#refusal("A WebAssembly memory's ArrayBuffer cannot be transferred.");
      return moved;
    });
    this.#copies.set(object, transfer);
    return transfer;
  }

  #copy(value: unknown): unknown {
    if (typeof value === 'function' || typeof value === 'symbol') {
      throw this.#refusal(`${String(value).slice(0, 100)} could not be cloned.`);
    }
    if (typeof value !== 'object' || value === null) return value;
    const known = this.#copies.get(value);
    if (known !== undefined) return known;
    if (types.isProxy(value)) throw this.#refusal('A Proxy could not be cloned.');
    if (Array.isArray(value)) return this.#copyArray(value);
    if (ArrayBuffer.isView(value)) return this.#remember(value, this.#copyView(value));
    if (CLONE in value) return this.#remember(value, (value as Cloneable)[CLONE](this.target));
    const blob = cloneForeignBlob(this.target, value);
    if (blob !== undefined) return this.#remember(value, blob);
    const tag = tagOf(value);
    const special = tag === 'Object' && !(TRANSFER in value) ? undefined : this.#copySpecial(value, tag);
    return special ?? this.#copyProperties(value, this.#remember(value, new this.#builtIns.Object()));
  }

  #remember<Copy extends object>(value: object, copy: Copy): Copy {
    this.#copies.set(value, copy);
    return copy;
  }

  #copyArray(array: unknown[]): object {
    const copy = this.#remember(array, new this.#builtIns.Array<unknown>(array.length));
    // Listing the keys of a long array is slow, and needed only if it has holes or named properties.
    const isPlain = Object.values(array).length === array.length && !array.includes(undefined);
    if (!isPlain) return this.#copyProperties(array, copy);
    for (let index = 0; index < array.length; index++) {
      const item = array[index];
      const itemCopy = typeof item === 'number' ? item : this.#copy(item);
      copy[index] = itemCopy;
      if (itemCopy instanceof Pending) this.#settleLater(copy, index);
    }
    return copy;
  }

  #copyProperties(object: object, copy: object): object {
    for (const key of Object.keys(object)) {
      const value = this.#copy((object as Properties)[key]);
      if (key !== '__proto__') (copy as Properties)[key] = value;
      else Object.defineProperty(copy, key, { value, writable: true, enumerable: true, configurable: true });
      if (value instanceof Pending) this.#settleLater(copy, key);
    }
    return copy;
  }

  #settleLater(copy: object, key: string | number): void {
    this.#afterTransfer.push(() => ((copy as Properties)[key] = settled((copy as Properties)[key])));
  }

  #copyView(view: ArrayBufferView): object {
    const buffer = this.#copy(view.buffer);
    const name = types.isDataView(view) ? 'DataView' : tagOf(view);
    const Class = (this.#builtIns[name as 'Uint8Array'] ??
      this.target.global[name as 'Uint8Array']) as Uint8ArrayConstructor;
    const { byteOffset } = view;
    const length = view.byteLength / (Class.BYTES_PER_ELEMENT ?? 1);
    const make = (): object => new Class(settled(buffer) as ArrayBuffer, byteOffset, length);
    return buffer instanceof Pending ? new Pending(make) : make();
  }

  /** Undefined for an ordinary object that only has a tag of its own. */
  #copySpecial(value: object, tag: string): object | undefined {
    if (types.isMap(value) || types.isSet(value)) return this.#copyCollection(value);
    if (value instanceof this.source.environment.window.DOMException) {
      return this.#remember(value, new this.source.environment.window.DOMException(value.message, value.name));
    }
    if (types.isNativeError(value)) return this.#copyError(value);
    const copy = this.#copyLeaf(value, tag);
    if (copy !== undefined) return this.#remember(value, copy);
    if (TRANSFER in value) throw this.#refusal(`An object of the class ${tag} must be in the transfer list.`);
    if (HIDDEN_STATE.test(tag) || this.#isPlatformClass(tag)) {
      throw this.#refusal(`An object of the class ${tag} could not be cloned.`);
    }
    return undefined;
  }

  #copyLeaf(value: object, tag: string): object | undefined {
    const builtIns = this.#builtIns;
    if (types.isArrayBuffer(value)) return this.#copyBuffer(value);
    if (types.isDate(value)) return new builtIns.Date(Date.prototype.getTime.call(value));
    if (types.isRegExp(value)) return new builtIns.RegExp(value.source, value.flags);
    if (types.isBoxedPrimitive(value)) return builtIns.Object(this.#copy(value.valueOf()));
    if (tag === 'WebAssembly.Module') return shareModule(value, this.target);
    if (types.isSharedArrayBuffer(value) || tag === 'WebAssembly.Memory') {
      throw this.#refusal(
        'Memory cannot be shared, as the page is not cross-origin isolated. Use a build without threads.',
      );
    }
    return types.isCryptoKey(value) ? value : undefined;
  }

  #copyBuffer(buffer: ArrayBuffer): ArrayBuffer {
    if (isDetached(buffer)) throw this.#refusal('An ArrayBuffer is detached, and could not be cloned.');
    const { byteLength, resizable, maxByteLength } = buffer;
    const copy = new this.#builtIns.ArrayBuffer(byteLength, resizable ? { maxByteLength } : undefined);
    new Uint8Array(copy).set(new Uint8Array(buffer));
    return copy;
  }

  #copyCollection(collection: Iterable<unknown>): object {
    const isMap = types.isMap(collection);
    const copy = this.#remember(collection, isMap ? new this.#builtIns.Map() : new this.#builtIns.Set());
    const items: unknown[] = [];
    (isMap ? Map : Set).prototype.forEach.call(collection, (value: unknown, key: unknown) => items.push(key, value));
    const copies = items.map((item) => this.#copy(item));
    this.#afterTransfer.push(() => {
      for (let at = 0; at < copies.length; at += 2) {
        if ('set' in copy) copy.set(settled(copies[at]), settled(copies[at + 1]));
        else copy.add(settled(copies[at]));
      }
    });
    return copy;
  }

  #copyError(error: Error): object {
    const Class = this.#builtIns[ERRORS.find((name) => name === error.name) ?? 'Error'];
    const copy = this.#remember(error, new Class(Object.hasOwn(error, 'message') ? error.message : undefined));
    copy.stack = error.stack;
    if (Object.hasOwn(error, 'cause')) {
      Object.defineProperty(copy, 'cause', { value: this.#copy(error.cause), writable: true, configurable: true });
      this.#settleLater(copy, 'cause');
    }
    return copy;
  }

  /** The classes of the web and of JavaScript are globals that cannot be enumerated, unlike a page's own. */
  #isPlatformClass(tag: string): boolean {
    return [this.source.global, this.source.environment.window].some(
      (global) => Object.getOwnPropertyDescriptor(global, tag)?.enumerable === false,
    );
  }

  #refusal(message: string): Error {
    return this.source.error('DataCloneError', message);
  }
}

/** Such as `Map`, `Float32Array` or `HTMLDivElement`, whatever the realm. */
function tagOf(value: unknown): string {
  const text = Object.prototype.toString.call(value);
  return text === '[object Object]' ? 'Object' : text.slice('[object '.length, -1);
}
