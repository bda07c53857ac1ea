// What all WebGL objects share: the context that made them, and deletion that waits for their last user.
import type { Device } from '../../device/index.ts';
import { ObjectState, redirect } from '../bindings/handles.ts';
import { invalidOperation, invalidValue } from '../context/errors.ts';

export abstract class WebGLObject extends ObjectState {
  deleted = false;
  /** How many containers refer to this object: vertex arrays for a buffer, programs for a shader, and so on. */
  private references = 0;

  constructor(readonly owner: symbol) {
    super();
  }

  /** Deleted, and no container refers to it. */
  get isDestroyed(): boolean {
    return this.deleted && this.references === 0;
  }

  retain(): void {
    this.references++;
  }

  release(device: Device): void {
    this.references--;
    if (this.isDestroyed) this.dispose?.(device);
  }

  markDeleted(device: Device): void {
    this.deleted = true;
    if (this.isDestroyed) this.dispose?.(device);
  }

  /** Frees the object's memory and releases the objects that it refers to. */
  protected dispose?(device: Device): void;
}

/**
 * An object with memory of its own: a buffer, a texture or a renderbuffer. Once it is deleted only its containers can use
 * it, so its handle is given an empty object instead. The memory then goes with the containers, even if they are dropped.
 */
export abstract class StorageObject extends WebGLObject {
  override markDeleted(device: Device): void {
    super.markDeleted(device);
    if (this.isDestroyed) return;
    const empty = new (this.constructor as new (owner: symbol) => StorageObject)(this.owner);
    empty.deleted = true;
    redirect(this.handle!, empty);
  }
}

/** Moves a reference from `old` to `next`, and returns `next`. */
export function swapReference<T extends WebGLObject | null>(device: Device, old: WebGLObject | null, next: T): T {
  next?.retain();
  old?.release(device);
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
  if (object.isDestroyed) throw invalidValue('the object has been deleted');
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
