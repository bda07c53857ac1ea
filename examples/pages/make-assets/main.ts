// Writes the files in the pages' assets/ folders. They are committed, so run this only to change them.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { clouds, rug, spriteSheet } from './pictures.ts';
import { demand, island } from './places.ts';
import { vase } from './vase.ts';

const { png, layout } = spriteSheet();
const assets = {
  'three/assets/vase.glb': await vase(),
  'react-three-fiber/assets/rug.jpg': rug(),
  'pixi/assets/sprites.png': png,
  'pixi/assets/sprites.json': JSON.stringify(layout),
  'babylon/assets/clouds.jpg': clouds(),
  'maplibre/assets/island.geojson': JSON.stringify(island()),
  'deck/assets/demand.json': JSON.stringify(demand()),
};

for (const [name, contents] of Object.entries(assets)) {
  const path = join(import.meta.dirname, '..', name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}
