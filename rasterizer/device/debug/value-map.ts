// A block of the heap in which a shader's probes keep up to four floats for each pixel of a framebuffer.
import type { PixelValues } from '../../core/descriptions/shader-run.ts';
import type { Resource } from '../../core/layouts/resources.ts';
import { VALUE_QUAD } from '../../stages/common/shader-probes.ts';
import type { Heap } from '../memory/heap.ts';

export class ValueMap {
  readonly block: Resource;
  readonly pitch: number;

  constructor(
    private readonly heap: Heap,
    readonly shape: Pick<PixelValues, 'width' | 'height' | 'format' | 'channels'>,
  ) {
    this.pitch = Math.ceil(shape.width / 2) * VALUE_QUAD.size;
    this.block = heap.allocate(this.pitch * Math.ceil(shape.height / 2), 'zeroed');
  }

  read(): PixelValues {
    const { width, height, channels } = this.shape;
    const { i32, f32 } = this.heap;
    const [values, reached] = [new Float32Array(4 * width * height), new Uint8Array(width * height)];
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0; x < width; x++, at++) {
        const lane =
          ((this.block.address + (y >> 1) * this.pitch + (x >> 1) * VALUE_QUAD.size) >> 2) + 2 * (y & 1) + (x & 1);
        if (i32[lane + (VALUE_QUAD.reached >> 2)] === 0) continue;
        reached[at] = 1;
        for (let channel = 0; channel < channels; channel++) values[4 * at + channel] = f32[lane + 4 * channel];
      }
    }
    return { ...this.shape, range: null, values, reached };
  }

  free(): void {
    this.heap.free(this.block);
  }
}
