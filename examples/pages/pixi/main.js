// A game's title screen: sprites from a sheet, text in a web font, and filters that load in a chunk of their own.
import { Application, Assets, Container, FillGradient, Graphics, Sprite, Spritesheet, Text } from 'pixi.js';
import sheetData from './assets/sprites.json';

const app = new Application();
await app.init({ resizeTo: window, antialias: true, background: '#141b3c' });
document.body.appendChild(app.canvas);
const { width, height } = app.screen;

const font = new URL('@fontsource/lora/files/lora-latin-700-normal.woff2', import.meta.url);
await Assets.load({ src: font.href, data: { family: 'Lora', weights: ['bold'] } });
const sheet = new Spritesheet(await Assets.load(new URL('./assets/sprites.png', import.meta.url).href), sheetData);
await sheet.parse();

function addSprite(parent, name, x, y, scale) {
  return parent.addChild(new Sprite({ texture: sheet.textures[name], anchor: 0.5, x, y, scale }));
}

const dusk = new FillGradient({
  end: { x: 0, y: 1 },
  colorStops: [
    { offset: 0, color: '#141b3c' },
    { offset: 0.55, color: '#6b3f7d' },
    { offset: 0.8, color: '#f2906b' },
  ],
});
app.stage.addChild(new Graphics().rect(0, 0, width, height).fill(dusk));

const stars = Array.from({ length: 40 }, () =>
  addSprite(app.stage, 'star', Math.random() * width, Math.random() * height * 0.5, 0.06 + Math.random() * 0.12),
);
const halo = app.stage.addChild(new Graphics().circle(width - 130, 110, 62).fill('#ffe9a8'));
app.stage.addChild(new Graphics().circle(width - 130, 110, 46).fill('#fffbe8'));

function addHill(top, color, trees, scale) {
  const hill = app.stage.addChild(new Container());
  for (let tree = 0; tree < trees; tree++) {
    addSprite(hill, 'tree', ((tree + 0.5) * width) / trees, top - 46 * scale + 8 * Math.random(), scale);
  }
  hill.addChild(
    new Graphics()
      .moveTo(0, top + 10)
      .bezierCurveTo(width / 3, top - 25, (2 * width) / 3, top + 15, width, top - 5)
      .lineTo(width, height)
      .lineTo(0, height)
      .fill(color),
  );
  return hill;
}
const farHill = addHill(height - 150, '#2f6b4f', 11, 0.6);
addHill(height - 70, '#1f5a41', 5, 1.15);
const apples = [-1, 0, 1].map((place) => addSprite(app.stage, 'apple', width / 2 + 70 * place, height - 36, 0.45));

const title = new Text({
  text: 'Night Orchard',
  anchor: 0.5,
  x: width / 2,
  y: 220,
  style: {
    fontFamily: 'Lora',
    fontWeight: 'bold',
    fontSize: 84,
    fill: '#ffe9a8',
    stroke: { color: '#2a1440', width: 8, join: 'round' },
    dropShadow: { alpha: 0.5, blur: 6, distance: 6 },
  },
});
const hint = new Text({
  text: 'Catch the apples before the moon sets. Press any key to start.',
  anchor: 0.5,
  x: width / 2,
  y: 312,
  style: { fontFamily: 'Arial', fontSize: 24, fill: 'white', align: 'center', wordWrap: true, wordWrapWidth: 440 },
});
app.stage.addChild(title, hint);

const { addEffects } = await import('./effects.js');
addEffects({ halo, farHill });

let seconds = 0;
app.ticker.add(({ deltaMS }) => {
  seconds += deltaMS / 1000;
  stars.forEach((star, index) => (star.rotation = seconds + index));
  apples.forEach((apple, index) => (apple.rotation = 0.3 * Math.sin(3 * seconds + index)));
});
