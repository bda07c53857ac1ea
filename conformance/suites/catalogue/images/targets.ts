// Drawing into images of every renderable format, and blits between them.

import {
  attachRenderbuffer,
  bindImage,
  bindTarget,
  type Image,
  isBlendable,
  prefixOf,
  RENDERABLE_FORMATS,
  showing,
} from '../../kit/images.ts';
import type { Painter, Style } from '../../kit/painter.ts';
import { clear, type State, withState } from '../../kit/state.ts';
import { each, type Entry, group, rows, sized } from '../case.ts';
import { SIDE } from './lookups.ts';

const BLENDABLE = RENDERABLE_FORMATS.filter(isBlendable);

const FETCH = 'texelFetch(image, ivec2(gl_FragCoord.xy), 0)';

/** Draws into an image that starts as noise, and then shows it. */
function into(format: string, paint: (painter: Painter, framebuffer: WebGLFramebuffer) => void): Entry {
  return sized(SIDE, SIDE, (painter) => {
    const { gl } = painter;
    const image = { format, size: [SIDE, SIDE] };
    const texture = bindImage(gl, image);
    gl.bindTexture(gl.TEXTURE_2D, null);
    paint(painter, bindTarget(gl, texture, format));
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    painter.fill(showing(image, FETCH));
  });
}

/** Colours that run a little past both ends of [0, 1], or integers that fit every channel but the narrowest. */
function gradient(format: string): Style {
  const prefix = prefixOf(format);
  const value = prefix === '' ? 'vColor * 1.5 - 0.3' : `${prefix}vec4(vColor * vec4(127, 127, 127, 3))`;
  return {
    output: `${prefix}vec4`,
    colors: [
      [1, 0, 0.3, 0],
      [0, 1, 0.6, 1],
      [0.2, 0.1, 1, 0.9],
      [0.7, 0.9, 0, 0.2],
    ],
    fragment: `color = ${value};`,
  };
}

const BLENDS: State[] = [
  { blend: { color: ['SRC_ALPHA', 'ONE_MINUS_SRC_ALPHA'] } },
  { blend: { color: ['ONE', 'ONE'] } },
  { blend: { color: ['DST_COLOR', 'DST_COLOR', 'FUNC_SUBTRACT'] } },
  { blend: { color: ['ONE_MINUS_SRC_COLOR', 'SRC_COLOR', 'FUNC_REVERSE_SUBTRACT'], alpha: ['ONE', 'ONE', 'MAX'] } },
  { blend: { color: ['CONSTANT_COLOR', 'ONE_MINUS_DST_ALPHA'] }, blendColor: [0.2, 0.9, 0.55, 0.4] },
  { blend: { color: ['SRC_ALPHA_SATURATE', 'ONE'] } },
  { blend: { color: ['ONE', 'ONE', 'MIN'] }, colorMask: [true, false, true, true] },
  { blend: { color: ['ONE', 'ONE_MINUS_SRC_ALPHA'] } },
];

export const renderTargets = group(
  'render-targets',
  each('*', RENDERABLE_FORMATS, (format) =>
    into(format, ({ rectangle }) => {
      rectangle([1, 1, 29, 14], gradient(format));
      rectangle([3, 17, 28, 14], { ...gradient(format), colorMask: [false, true, true, false] });
    }),
  ),
  each('blended-*', BLENDABLE, (format) =>
    into(format, ({ rectangle }) =>
      BLENDS.forEach((state, band) => rectangle([0, 4 * band, SIDE, 4], { ...gradient(format), ...state })),
    ),
  ),
  each('cleared-*', BLENDABLE, (format) =>
    into(format, ({ gl }) => {
      clear(gl, { color: [0.3, 0.777, 0.09, 0.6] });
      clear(gl, { color: [0.777, 0.09, 0.3, 0.4] }, { scissor: [3, 5, 11, 20] });
      clear(gl, { color: [0.09, 0.3, 0.777, 0.2] }, { scissor: [17, 5, 11, 20], colorMask: [true, false, true, true] });
    }),
  ),
);

type Box = [x0: number, y0: number, x1: number, y1: number];

interface Blit {
  from?: Box;
  to?: Box;
  filter?: 'NEAREST' | 'LINEAR';
  source?: string;
  destination?: string;
  state?: State;
}

function blit(given: Blit): Entry {
  const { from = [1, 2, 20, 13], to = [2, 1, 31, 30], filter = 'NEAREST', source = 'RGBA8', state = {} } = given;
  return into(given.destination ?? source, ({ gl }, destination) => {
    const image: Image = { format: source, size: [21, 14], seed: 2 };
    bindTarget(gl, bindImage(gl, image), source);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, destination);
    const mask = source.startsWith('DEPTH') ? gl.DEPTH_BUFFER_BIT : gl.COLOR_BUFFER_BIT;
    withState(gl, state, () => gl.blitFramebuffer(...from, ...to, mask, gl[filter]));
  });
}

const UNSCALED: Box = [5, 7, 24, 18];

export const blits = group(
  'blits',
  rows(
    '*',
    {
      copy: { to: UNSCALED },
      flipped: { to: [24, 18, 5, 7] },
      'upside-down': { to: [5, 18, 24, 7] },
      enlarged: {},
      'enlarged-linear': { filter: 'LINEAR' },
      'shrunk-linear': { to: [20, 3, 9, 10], filter: 'LINEAR' },
      scissored: { filter: 'LINEAR', state: { scissor: [7, 4, 13, 19] } },
      'past-the-destination': { to: [-9, -5, 45, 40], filter: 'LINEAR' },
      'past-the-source': { from: [-3, -2, 27, 19], to: [0, 0, 30, 21] },
      'half-floats-to-bytes': { source: 'RGBA16F', destination: 'RGBA8', filter: 'LINEAR' },
      'bytes-to-half-floats': { destination: 'RG16F', filter: 'LINEAR' },
      'packed-to-bytes': { source: 'RGB565', destination: 'RGBA8', to: UNSCALED },
      'srgb-to-linear': { source: 'SRGB8_ALPHA8', destination: 'RGBA8', filter: 'LINEAR' },
      integers: { source: 'RG8I', destination: 'RGBA32I' },
      depth: { source: 'DEPTH_COMPONENT16' },
      'depth-without-stencil': { source: 'DEPTH24_STENCIL8', to: UNSCALED },
    } satisfies Record<string, Blit>,
    blit,
  ),
  each(
    'resolved-*',
    ['RGBA8', 'RGB8', 'R8', 'SRGB8_ALPHA8', 'RGB565', 'RGB10_A2', 'RGBA16F', 'R11F_G11F_B10F'],
    (format) =>
      into(format, ({ gl, draw }, destination) => {
        gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
        attachRenderbuffer(gl, format, [SIDE, SIDE], 4);
        clear(gl, { color: [0, 0, 1, 1] });
        draw('TRIANGLE_FAN', '15,14 1,2 9,0 21,1 31,5 30,19 27,31 13,30 2,27 0,15', { flat: true });
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, destination);
        gl.blitFramebuffer(1, 3, 30, 31, 1, 3, 30, 31, gl.COLOR_BUFFER_BIT, gl.NEAREST);
      }),
  ),
);
