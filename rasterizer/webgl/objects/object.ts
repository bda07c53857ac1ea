// What all WebGL objects share: the context that made them, and deletion that waits for their last user.
import type { Device } from '../../device/index.ts';
import { Concealed, redirect } from '../bindings/handles.ts';
import { invalidOperation, invalidValue } from '../context/errors.ts';

export abstract class WebGLObject extends Concealed {
  deleted = false;
  /** The containers that hold this object: vertex arrays for a buffer, programs for a shader, and so on. */
  private holders = 0;

  constructor(readonly owner: symbol) {
    super();
  }

  /** Deleted, and held by nothing. */
  get gone(): boolean {
    return this.deleted && this.holders === 0;
  }

  hold(): void {
    this.holders++;
  }

  letGo(device: Device): void {
    this.holders--;
    if (this.gone) this.dispose?.(device);
  }

  markDeleted(device: Device): void {
    this.deleted = true;
    if (this.gone) this.dispose?.(device);
  }

  /** Frees the object's memory and lets go of what it holds. */
  protected dispose?(device: Device): void;
}

/**
 * An object with memory of its own: a buffer, a texture or a renderbuffer. Once it is deleted only its holders can use
 * it, so its handle is given an empty object instead. The memory then goes with the holders, even if they are dropped.
 */
export abstract class StorageObject extends WebGLObject {
  override markDeleted(device: Device): void {
    super.markDeleted(device);
    if (this.gone) return;
    const empty = new (this.constructor as new (owner: symbol) => StorageObject)(this.owner);
    empty.deleted = true;
    redirect(this.handle!, empty);
  }
}

/** Moves a hold from `old` to `next`, and returns `next`. */
export function swapHold<T extends WebGLObject | null>(device: Device, old: WebGLObject | null, next: T): T {
  next?.hold();
  old?.letGo(device);
  return next;
}

function checkOwner(owner: symbol, object: WebGLObject): void {
  if (object.owner !== owner) throw invalidOperation('the object belongs to another context');
}

/** For binding an object. */
export function checkUsable(owner: symbol, object: WebGLObject | null): void {
  if (object === null) return;
  checkOwner(owner, object);
  if (object.deleted) throw invalidOperation('the object has been deleted');
}

/** For shaders and programs, which can still be asked about while something holds them. */
export function checkExists(owner: symbol, object: WebGLObject): void {
  checkOwner(owner, object);
  if (object.gone) throw invalidValue('the object has been deleted');
}

/** Whether a `delete` call has anything to do. */
export function isDeletable<T extends WebGLObject>(owner: symbol, object: T | null): object is T {
  if (object === null) return false;
  checkOwner(owner, object);
  return !object.deleted;
}

export function isLive<T extends WebGLObject>(owner: symbol, object: T | null): object is T {
  return object !== null && object.owner === owner && !object.deleted;
}

export function existing<T extends WebGLObject>({ owner }: { owner: symbol }, object: T): T {
  checkExists(owner, object);
  return object;
}
