// Which pixels the work that is no draw writes, and where it takes each from.
import type { Attachment, Rectangle } from '../../core/descriptions/draw.ts';
import { mapBlit } from '../../device/transfer/blit.ts';
import type { Pixel } from '../../device/trace/probe-block.ts';
import type { Entry } from './entry.ts';

const has = ({ x, y, width, height }: Rectangle, [pixelX, pixelY]: Pixel): boolean =>
  pixelX >= x && pixelX < x + width && pixelY >= y && pixelY < y + height;

/** False for a draw, since only drawing it can tell. */
export function covers(entry: Entry, pixel: Pixel): boolean {
  if (entry.kind === 'clear') return entry.clear.scissor === null || has(entry.clear.scissor, pixel);
  if (entry.kind === 'blit') return has(mapBlit(entry.blit).area, pixel);
  return 'to' in entry && has(entry.to, pixel);
}

/** The texel under the centre of a pixel that the entry covers, in the `layer` of its destination. Null if it copies none. */
export function sourceOf(entry: Entry, [x, y]: Pixel, layer: number): (Attachment & { pixel: Pixel }) | null {
  if (entry.kind === 'blit') {
    const { across, up } = mapBlit(entry.blit);
    return { ...entry.blit.source, pixel: [Math.floor(across.sourceOf(x + 0.5)), Math.floor(up.sourceOf(y + 0.5))] };
  }
  if (entry.kind !== 'copy' && entry.kind !== 'mipmap') return null;
  const { source, from, to, attachments } = entry;
  const pixel: Pixel = [
    from.x + Math.floor(((x + 0.5 - to.x) * from.width) / to.width),
    from.y + Math.floor(((y + 0.5 - to.y) * from.height) / to.height),
  ];
  const sourceLayer =
    entry.kind === 'copy' ? source.layer : Math.floor((layer * source.image.depth) / attachments.length);
  return has({ ...source.image, x: 0, y: 0 }, pixel) ? { image: source.image, layer: sourceLayer, pixel } : null;
}
