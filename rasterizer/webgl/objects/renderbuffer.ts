// A renderbuffer object: one image that can be drawn to, but not sampled.
import type { Device } from '../../device/index.ts';
import { releaseStore, type ImageStore } from '../images/store.ts';
import { StorageObject } from './object.ts';

export class WebGLRenderbuffer extends StorageObject {
  everBound = false;
  store: ImageStore | undefined;
  /** Grows with each change that can affect a framebuffer. */
  revision = 0;

  setStore(device: Device, store: ImageStore | undefined): void {
    releaseStore(device, this.store);
    if (store?.image) device.setOwner(store.image, this);
    this.store = store;
    this.revision++;
  }

  protected override dispose(device: Device): void {
    this.setStore(device, undefined);
  }
}
