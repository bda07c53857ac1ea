// A vertex array object, and the current attribute values that stand in for its disabled arrays.
import type { VertexAttribute } from '../../core/descriptions/draw.ts';
import { GL } from '../../core/formats/enums.ts';
import type { Resource } from '../../core/layouts/resources.ts';
import type { Device } from '../../device/index.ts';
import type { WebGLBuffer } from './buffer.ts';
import { swapReference, WebGLObject } from './object.ts';
import { Words, type WordType } from './words.ts';

export class CurrentAttribute extends Words {
  base: WordType = 'float';

  constructor() {
    super(4);
    this.float[3] = 1;
  }
}

export class AttributeArray implements VertexAttribute {
  enabled = false;
  source: WebGLBuffer | null = null;
  /** The memory of `source`, looked up at each draw. */
  buffer: Resource | null = null;
  size = 4;
  type: number = GL.FLOAT;
  normalized = false;
  integer = false;
  /** What a shader must declare to read this array. */
  base: WordType = 'float';
  /** The bytes of one vertex's value. */
  bytes = 16;
  stride = 16;
  /** As the user gave it: 0 means tightly packed. */
  declaredStride = 0;
  offset = 0;
  divisor = 0;

  constructor(readonly constant: Uint32Array) {}
}

export class WebGLVertexArrayObject extends WebGLObject {
  everBound = false;
  indexBuffer: WebGLBuffer | null = null;
  readonly attributes: readonly AttributeArray[];

  constructor(owner: symbol, current: readonly CurrentAttribute[]) {
    super(owner);
    this.attributes = current.map((value) => new AttributeArray(value.uint));
  }

  /** Unbinds the buffers that `matches` picks. */
  detach(device: Device, matches: (buffer: WebGLBuffer | null) => boolean): void {
    if (matches(this.indexBuffer)) this.indexBuffer = swapReference(device, this.indexBuffer, null);
    for (const attribute of this.attributes) {
      if (matches(attribute.source)) attribute.source = swapReference(device, attribute.source, null);
    }
  }

  protected override dispose(device: Device): void {
    this.detach(device, () => true);
  }
}
