// three.js: post-processing in half-float targets. Glowing rings, five levels of bloom, then tone mapping.
import * as THREE from 'three';
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js';
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js';
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js';
import { UnrealBloomPass } from 'three/addons/postprocessing/UnrealBloomPass.js';
import { cameraAt, floorOf, meshAt, rendererOn } from './kit/three.ts';

export const size = [480, 320];

const GLOWS = [0xff3d7f, 0x2ec8ff, 0xffb030];

export function setUp(gl: WebGL2RenderingContext): () => void {
  const renderer = rendererOn(gl);
  renderer.toneMapping = THREE.ACESFilmicToneMapping;

  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0x05060c);
  const stone = new THREE.MeshStandardMaterial({ color: 0x8088a0, roughness: 0.4, flatShading: true });
  scene.add(floorOf(stone, 12), meshAt([0, 1.6, 0], new THREE.IcosahedronGeometry(0.7, 1), stone));
  for (const [at, glow] of GLOWS.entries()) {
    const neon = new THREE.MeshStandardMaterial({ color: 0, emissive: glow, emissiveIntensity: 3 });
    const ring = meshAt([0, 1.6, 0], new THREE.TorusGeometry(1 + 0.25 * at, 0.03, 12, 96), neon);
    ring.rotation.set(1.1 - at, 0.7 * at - 0.4, 0);
    const light = new THREE.PointLight(glow, 9);
    light.position.set(2.2 * (at - 1), 1.4 + 1.6 * (at % 2), 1.2);
    scene.add(ring, light);
  }

  const composer = new EffectComposer(renderer);
  composer.addPass(new RenderPass(scene, cameraAt(gl, [0, 2.2, 5.6], [0, 1.4, 0])));
  composer.addPass(new UnrealBloomPass(renderer.getSize(new THREE.Vector2()), 0.16, 0.1, 0.6));
  composer.addPass(new OutputPass());
  return () => composer.render(0);
}

export default function draw(gl: WebGL2RenderingContext): void {
  setUp(gl)();
}
