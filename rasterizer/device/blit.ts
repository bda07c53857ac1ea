// Copies between images, and the making of mip levels.
import type { BlitDescription } from '../state/blit.ts';
import type { Image } from '../state/resources.ts';
import { readTexel, writeTexel } from '../state/texels.ts';
import type { Queue } from './queue.ts';

export class Blitter {
  constructor(private readonly queue: Queue) {}

  blit({ source, destination, from, to, scissor, aspect }: BlitDescription): void {
    const [a, b] = [source.image, destination.image];
    this.queue.waitFor(a);
    this.queue.waitFor(b);
    const { u8 } = this.queue.heap;
    const box = scissor ?? { x: 0, y: 0, width: b.width, height: b.height };
    const right = Math.min(Math.max(to.x0, to.x1), b.width, box.x + box.width);
    const top = Math.min(Math.max(to.y0, to.y1), b.height, box.y + box.height);
    for (let y = Math.max(Math.min(to.y0, to.y1), 0, box.y); y < top; y++) {
      for (let x = Math.max(Math.min(to.x0, to.x1), 0, box.x); x < right; x++) {
        const u = Math.floor(from.x0 + ((x + 0.5 - to.x0) * (from.x1 - from.x0)) / (to.x1 - to.x0));
        const v = Math.floor(from.y0 + ((y + 0.5 - to.y0) * (from.y1 - from.y0)) / (to.y1 - to.y0));
        if (u < 0 || v < 0 || u >= a.width || v >= a.height) continue;
        const at = b.address + destination.layer * b.slicePitch + y * b.rowPitch + x * b.format.bytes;
        const color = readTexel(a.format, u8, a.address + source.layer * a.slicePitch + v * a.rowPitch + u * a.format.bytes);
        if (aspect === 'depth') color[1] = readTexel(b.format, u8, at)[1];
        if (aspect === 'stencil') color[0] = readTexel(b.format, u8, at)[0];
        writeTexel(b.format, u8, at, color);
      }
    }
  }

  generateLevel(source: Image, destination: Image): void {
    const whole = ({ width, height }: Image): BlitDescription['from'] => ({ x0: 0, y0: 0, x1: width, y1: height });
    for (let layer = 0; layer < destination.depth; layer++) {
      this.blit({
        source: { image: source, layer: Math.floor((layer * source.depth) / destination.depth) },
        destination: { image: destination, layer },
        from: whole(source),
        to: whole(destination),
        scissor: null,
        linear: true,
        aspect: 'color',
      });
    }
  }
}
