// three.js: a galaxy of 20,000 textured points that shrink with distance and add up, with a sprite at its core.
import * as THREE from 'three';
import { paint, seeded } from './kit/patterns.ts';
import { cameraAt, rendererOn, textureOf } from './kit/three.ts';

export const size = [480, 320];

function galaxy(): THREE.BufferGeometry {
  const random = seeded(7);
  const scatter = (): number => random() + random() + random() - 1.5;
  const [core, rim] = [new THREE.Color(0xff8a3c), new THREE.Color(0x2850ff)];
  const [positions, colors]: number[][] = [[], []];
  for (let star = 0; star < 20000; star++) {
    const radius = 4 * random();
    const angle = ((star % 3) * 2 * Math.PI) / 3 + 1.3 * radius + 0.35 * scatter();
    positions.push(radius * Math.cos(angle) + 0.2 * scatter(), 0.12 * scatter(), radius * Math.sin(angle));
    colors.push(...new THREE.Color().lerpColors(core, rim, Math.min(1, radius / 2.6)).toArray());
  }
  return new THREE.BufferGeometry()
    .setAttribute('position', new THREE.Float32BufferAttribute(positions, 3))
    .setAttribute('color', new THREE.Float32BufferAttribute(colors, 3));
}

export default function draw(gl: WebGL2RenderingContext): void {
  const glow = paint(32, (u, v) => [255, 255, 255, 255 * Math.max(0, 1 - 4 * ((u - 0.5) ** 2 + (v - 0.5) ** 2)) ** 3]);
  const look = { map: textureOf(glow, 32), blending: THREE.AdditiveBlending, transparent: true, depthWrite: false };
  const core = new THREE.Sprite(new THREE.SpriteMaterial({ ...look, color: 0xffd9a8, opacity: 0.6 }));
  core.scale.set(2.6, 1.7, 1);
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0x03030a);
  const stars = new THREE.PointsMaterial({ ...look, size: 0.17, vertexColors: true, opacity: 0.35 });
  scene.add(new THREE.Points(galaxy(), stars), core);
  rendererOn(gl).render(scene, cameraAt(gl, [0, 4.6, 7], [0, -0.4, 0]));
}
