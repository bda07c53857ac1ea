// A draw's uniforms and its textures.
import type { DrawInputs, TextureInfo } from '../../../rasterizer/journal.ts';
import type { Bitmap } from '../../../support/html/bitmap.ts';
import { box, button, type Child, element, span } from '../../../support/html/dom.ts';
import { faceName, imageName, valueText } from '../../debug/wording.ts';
import type { Navigate, ViewState } from '../view-state.ts';
import { definitions } from '../widgets/widgets.ts';

function scrolling(id: string, ...children: Child[]): HTMLElement {
  return element('div', { id, className: 'scroll padded', tabIndex: 0 }, ...children);
}

export function uniformsOf({ uniforms }: DrawInputs): HTMLElement {
  const rows = Object.entries(uniforms).map(([name, value]) => [name, valueText(value)] as const);
  return rows.length === 0 ? box('note', 'This draw has no uniforms.') : scrolling('uniforms', definitions(rows));
}

/** Shows an image in place of the framebuffer. */
export function viewOfImage(image: number, layer = 0, texel: ViewState['texel'] = null): Partial<ViewState> {
  return { image, layer, texel, view: 'colour', range: null, zoom: null };
}

function canvasOf({ width, height, data }: Bitmap): HTMLElement {
  const canvas = element('canvas', { width, height });
  canvas.getContext('2d')!.putImageData(new ImageData(data as Uint8ClampedArray<ArrayBuffer>, width, height), 0, 0);
  return canvas;
}

function textureOf(texture: TextureInfo, slot: number, thumbnail: Bitmap | null, navigate: Navigate): HTMLElement {
  const { name, type, unit, incomplete, sampler, levels } = texture;
  const heading = element('h3', {}, name, span('faint', ` ${type}, unit ${unit}`));
  if (incomplete !== null)
    return box('texture', box('', heading, box('problem', `It is incomplete, so it reads as black: ${incomplete}.`)));
  const [[base]] = levels;
  const show = (image: number) => (): void => navigate(viewOfImage(image));
  const faces = levels[0].map((_, face) => {
    const buttons = levels.map((images, level) => {
      const { number, width, height } = images[face];
      return button(`${level}`, `Level ${level}: ${width}x${height}`, show(number), `texture-${slot}-${face}-${level}`);
    });
    return [levels[0].length > 1 ? `levels of ${faceName(face)}` : 'levels', box('actions', ...buttons)] as const;
  });
  const state = Object.entries(sampler).map(
    ([field, value]) => [field, value === null ? 'off' : [value].flat().join(', ')] as const,
  );
  const preview = element(
    'button',
    { className: 'thumbnail', title: `Show ${name}`, onclick: show(base.number) },
    thumbnail ? canvasOf(thumbnail) : '',
  );
  const image = `${imageName(base)}${base.isDrawn ? ', drawn in this frame' : ''}`;
  return box('texture', preview, box('grow', heading, definitions([['image', image], ...faces])), definitions(state));
}

export function texturesOf({ textures }: DrawInputs, thumbnails: (Bitmap | null)[], navigate: Navigate): HTMLElement {
  if (textures.length === 0) return box('note', 'This draw has no samplers.');
  return scrolling(
    'textures',
    ...textures.map((texture, slot) => textureOf(texture, slot, thumbnails[slot], navigate)),
  );
}
