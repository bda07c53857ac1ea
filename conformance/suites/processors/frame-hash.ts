// One hash for all that a scene leaves behind: its buffers, its counts of samples, and whatever it read back.
import type { Frame } from '../../../scene/frame.ts';
import { hashOf } from '../../../scene/recording/hash.ts';
import { bytesOf } from '../../../scene/recording/values.ts';

export function hashOfFrame({ width, height, color, depth, stencil, draws, observations }: Frame): string {
  const text = JSON.stringify([width, height, color, depth, stencil, draws, observations], (_, value: unknown) =>
    ArrayBuffer.isView(value) ? hashOf(bytesOf(value)) : value,
  );
  return hashOf(new TextEncoder().encode(text));
}
