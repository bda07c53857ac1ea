// A buffer object.
import { GL } from '../../core/formats/enums.ts';
import type { Resource } from '../../core/layouts/resources.ts';
import type { Contents, Device } from '../../device/index.ts';
import { StorageObject } from './object.ts';

export class WebGLBuffer extends StorageObject {
  /** Fixed by the first binding: WebGL keeps indices apart from all other data. */
  content: 'indices' | 'other' | null = null;
  usage: number = GL.STATIC_DRAW;
  size = 0;
  /** Null while the size is 0. */
  resource: Resource | null = null;

  /** Takes fresh memory, so draws that are queued with the old contents need not finish first. */
  allocate(device: Device, size: number, contents?: Contents): void {
    const resource = size > 0 ? device.createBuffer(size, contents) : null;
    if (resource !== null) device.setOwner(resource, this);
    if (this.resource !== null) device.release(this.resource);
    this.resource = resource;
    this.size = size;
  }

  read(device: Device): Uint8Array {
    return this.resource === null ? new Uint8Array(0) : device.read(this.resource);
  }

  write(device: Device, start = 0, end = this.size): Uint8Array {
    return this.resource === null ? new Uint8Array(0) : device.write(this.resource, start, end);
  }

  protected override dispose(device: Device): void {
    this.allocate(device, 0);
  }
}
