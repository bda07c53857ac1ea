// Moves and shares the objects that only the engine can: buffers, and WebAssembly's modules.
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
import type { Realm } from '../realm/realm.ts';

let channel: MessageChannel | undefined;

/** Node 20 has no `ArrayBuffer.prototype.transfer`, and test runners hide or replace its `structuredClone`. */
function sendToSelf(value: object, transferList: ArrayBuffer[] = []): object {
  channel ??= new MessageChannel();
  channel.port1.postMessage(value, transferList);
  return receiveMessageOnPort(channel.port2)!.message;
}

export function isDetached(buffer: ArrayBuffer): boolean {
  try {
    return buffer.byteLength === 0 && new Uint8Array(buffer).length !== 0;
  } catch {
    return true;
  }
}

/** Detaches the buffer, and copies nothing. Undefined for one that cannot be detached. */
export function moveBuffer(buffer: ArrayBuffer, target: Realm): ArrayBuffer | undefined {
  // Given such a buffer, Node 20 makes a copy, and later versions throw.
  try {
    const moved = sendToSelf(buffer, [buffer]);
    return isDetached(buffer) ? Object.setPrototypeOf(moved, target.builtIns.ArrayBuffer.prototype) : undefined;
  } catch {
    return undefined;
  }
}

/** A new `WebAssembly.Module` with the same compiled code. */
export function shareModule(module: object, target: Realm): object {
  return Object.setPrototypeOf(sendToSelf(module), target.builtIns.WebAssembly.Module.prototype);
}
