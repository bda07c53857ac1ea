// PixiJS: vector shapes, batched and tiling sprites, a stencil mask, blend modes, and blur and colour filters.
import 'exact-gl/globals';
import {
  BlurFilter,
  BufferImageSource,
  ColorMatrixFilter,
  Container,
  Graphics,
  Sprite,
  Texture,
  TilingSprite,
  WebGLRenderer,
} from 'pixi.js';
import { checker, paint, seeded } from './kit/patterns.ts';

export const size = [480, 320];

const textureOf = (resource: Uint8Array, side: number): Texture =>
  new Texture({ source: new BufferImageSource({ resource, width: side, height: side, format: 'rgba8unorm' }) });

function hill(top: number, color: number): Graphics {
  const outline = new Graphics().moveTo(0, top).bezierCurveTo(130, top - 90, 200, top + 70, 480, 430 - top);
  return outline.lineTo(480, 320).lineTo(0, 320).fill(color);
}

function landscape(): Container {
  const dusk = textureOf(
    paint(32, (_, v) => [25 + 330 * v * v, 25 + 150 * v * v, 80 + 50 * v, 255]),
    32,
  );
  const sun = new Graphics().circle(320, 170, 46).fill(0xffe9a8);
  const halo = new Graphics({ blendMode: 'add' }).circle(320, 170, 66).fill(0xff7030);
  halo.filters = [Object.assign(new BlurFilter({ strength: 16, blendMode: 'add' }), { padding: 64 })];
  const picture = new Container();
  picture.addChild(new Sprite({ texture: dusk, width: 480, height: 320 }), halo, sun);
  picture.addChild(hill(200, 0x6b3468), hill(262, 0x2c1c45));

  const random = seeded(5);
  const spark = textureOf(
    paint(16, (u, v) => [255, 255, 255, 255 - 510 * (Math.abs(u - 0.5) + Math.abs(v - 0.5))]),
    16,
  );
  for (let star = 0; star < 90; star++) {
    const place = { x: 480 * random(), y: 130 * random(), rotation: random(), scale: 0.15 + 0.35 * random() };
    picture.addChild(new Sprite({ texture: spark, ...place, blendMode: 'screen' }));
  }
  const vivid = new ColorMatrixFilter();
  vivid.saturate(0.15);
  picture.filters = [vivid];
  return picture;
}

export default async function draw(gl: WebGL2RenderingContext): Promise<void> {
  const renderer = new WebGLRenderer();
  await renderer.init({ canvas: gl.canvas as HTMLCanvasElement, context: gl, width: 480, height: 320 });
  const opening = (): Graphics => new Graphics().roundRect(24, 22, 432, 276, 36);
  const wall = textureOf(checker(16, [238, 228, 208, 255], [222, 208, 184, 255]), 16);
  const stage = new Container();
  stage.addChild(new TilingSprite({ texture: wall, width: 480, height: 320, tileRotation: Math.PI / 4 }));
  const view = stage.addChild(new Container());
  view.addChild(landscape());
  view.mask = stage.addChild(opening().fill());
  stage.addChild(opening().stroke({ width: 6, color: 0x1a1228 }));
  renderer.render(stage);
}
