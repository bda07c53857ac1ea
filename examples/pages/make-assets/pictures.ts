// The pages' pictures, each computed from a formula.
import { encode } from 'jpeg-js';
import { PNG } from 'pngjs';

/** Red, green, blue and alpha, from 0 to 255. */
type Color = readonly [number, number, number, number];
/** `u` runs from 0 at the left to 1 at the right, and `v` from the top down. */
type Painter = (u: number, v: number) => Color;

const { abs, atan2, cos, floor, hypot, max, min, PI, sin } = Math;

const hex = (rgb: number): Color => [rgb >> 16, (rgb >> 8) & 255, rgb & 255, 255];

function mix(from: Color, to: Color, share: number): Color {
  const channel = (at: number): number => from[at] + (to[at] - from[at]) * min(1, max(0, share));
  return [channel(0), channel(1), channel(2), channel(3)];
}

function paint(width: number, height: number, painter: Painter): { width: number; height: number; data: Buffer } {
  const data = Buffer.alloc(4 * width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) data.set(painter((x + 0.5) / width, (y + 0.5) / height), 4 * (y * width + x));
  }
  return { width, height, data };
}

const jpeg = (width: number, height: number, painter: Painter): Uint8Array =>
  encode(paint(width, height, painter), 80).data;

/** Blue flowers between bands, on white. */
export function porcelain(): Uint8Array {
  return jpeg(512, 256, (u, v) => {
    const [x, y] = [((6 * u) % 1) - 0.5, 3.4 * (v - 0.58)];
    const petals = 0.3 + 0.13 * cos(6 * atan2(x, y)) - hypot(x, y);
    const flower = min(petals, abs(hypot(x, y) - 0.1) - 0.025);
    const wave = 0.012 - abs(v - 0.33 - 0.025 * sin(24 * PI * u));
    const bands = max(...[0.04, 0.1, 0.25, 0.8, 0.93].map((place) => 0.016 - abs(v - place)));
    return mix(hex(0xf4f6f8), hex(0x1d3f8f), 0.5 + max(70 * flower, 256 * wave, 256 * bands));
  });
}

export function wood(): Uint8Array {
  return jpeg(256, 256, (u, v) =>
    mix(hex(0x6b3e22), hex(0xa9703f), 0.5 + 0.5 * sin(90 * v + 3 * sin(4 * PI * u + 9 * v))),
  );
}

/** Scalloped circles around the centre. */
export function rug(): Uint8Array {
  const yarns = [0xfff8ec, 0x9cc5c0, 0xfff8ec, 0xe9b7a0].map(hex);
  return jpeg(384, 384, (u, v) => {
    const round = 22 * hypot(u - 0.5, v - 0.5) + 0.12 * cos(24 * atan2(v - 0.5, u - 0.5)) + 1;
    return mix(yarns[floor(round) % 4], yarns[(floor(round) + 1) % 4], 8 * ((round % 1) - 0.875));
  });
}

/** The belts of a gas planet. */
export function clouds(): Uint8Array {
  return jpeg(512, 256, (u, v) => {
    const latitude = v + 0.012 * sin(10 * PI * u + 30 * v) + 0.005 * sin(26 * PI * u - 70 * v);
    const belts = mix(hex(0xb5532f), hex(0xf6deb0), 0.55 + 0.35 * sin(38 * latitude) + 0.2 * sin(97 * latitude));
    return mix(belts, hex(0x4d7f96), 5 * abs(v - 0.5) - 1.2);
  });
}

const SPRITE_SIZE = 128;

/** A colour, and how far inside its shape a point is. `x` and `y` run from -1 to 1. */
type Shape = [rgb: number, depth: (x: number, y: number) => number];

const disc = (rgb: number, centreX: number, centreY: number, radius: number): Shape => [
  rgb,
  (x, y) => radius - hypot(x - centreX, y - centreY),
];

const SPRITES: Record<string, Shape[]> = {
  star: [[0xfff3c4, (x, y) => 0.62 + 0.3 * cos(5 * atan2(x, -y)) - hypot(x, y)]],
  apple: [
    [0x5b3a1e, (x, y) => min(0.05 - abs(x), 0.3 - abs(y + 0.6))],
    disc(0xe23d3d, -0.22, 0.15, 0.62),
    disc(0xe23d3d, 0.22, 0.15, 0.62),
    disc(0xff9c8a, -0.42, -0.08, 0.13),
    [0x6cc04a, (x, y) => 0.13 - hypot((x - 0.3) / 2, y + 0.7)],
  ],
  tree: [
    [0x5b3a1e, (x, y) => min(0.1 - abs(x), 0.48 - abs(y - 0.5))],
    disc(0x2e8b57, -0.4, -0.02, 0.45),
    disc(0x2e8b57, 0.4, -0.02, 0.45),
    disc(0x3fa66a, 0, -0.4, 0.55),
    disc(0xe23d3d, -0.45, 0.08, 0.09),
    disc(0xe23d3d, 0.12, -0.55, 0.09),
    disc(0xe23d3d, 0.42, -0.02, 0.09),
  ],
};

/** The sprites side by side, and where each one is, in the format of TexturePacker. */
export function spriteSheet(): { png: Uint8Array; layout: object } {
  const sprites = Object.values(SPRITES);
  const picture = paint(sprites.length * SPRITE_SIZE, SPRITE_SIZE, (u, v) => {
    const [x, y] = [2 * ((u * sprites.length) % 1) - 1, 2 * v - 1];
    return sprites[floor(u * sprites.length)].reduce<Color>(
      (under, [rgb, depth]) => {
        const [red, green, blue] = hex(rgb);
        return mix(under[3] === 0 ? [red, green, blue, 0] : under, hex(rgb), 0.5 + (depth(x, y) * SPRITE_SIZE) / 2);
      },
      [0, 0, 0, 0],
    );
  });
  const frames = Object.keys(SPRITES).map((name, at) => [
    name,
    { frame: { x: at * SPRITE_SIZE, y: 0, w: SPRITE_SIZE, h: SPRITE_SIZE } },
  ]);
  return {
    png: PNG.sync.write(Object.assign(new PNG(), picture)),
    layout: { frames: Object.fromEntries(frames), meta: { image: 'sprites.png', scale: 1 } },
  };
}
