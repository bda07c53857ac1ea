// three.js: physical materials (metal, clear coat, sheen, iridescence, anisotropy) lit by a filtered environment.
import * as THREE from 'three';
import { cameraAt, floorOf, meshAt, rendererOn, roomLight } from './kit/three.ts';

export const size = [480, 320];

const SPHERES: THREE.MeshPhysicalMaterialParameters[] = [
  { color: 0xb01020, roughness: 0.6, clearcoat: 1, clearcoatRoughness: 0.05 },
  { color: 0x20184a, roughness: 0.9, sheen: 1, sheenColor: 0xa080ff, sheenRoughness: 0.4 },
  { color: 0x909090, metalness: 1, roughness: 0.2, iridescence: 1, iridescenceIOR: 1.6 },
  { color: 0xd08850, metalness: 1, roughness: 0.35, anisotropy: 0.8 },
];

export function setUp(gl: WebGL2RenderingContext): () => void {
  const renderer = rendererOn(gl);
  renderer.toneMapping = THREE.NeutralToneMapping;

  const scene = new THREE.Scene();
  scene.environment = scene.background = roomLight(renderer);
  scene.backgroundBlurriness = 0.6;
  scene.backgroundIntensity = 0.12;
  const sun = new THREE.DirectionalLight(0xffffff, 1.5);
  sun.position.set(3, 4, 4);
  const gold = new THREE.MeshPhysicalMaterial({ color: 0xffc860, metalness: 1, roughness: 0.18 });
  const sphere = new THREE.SphereGeometry(0.55, 48, 32);
  scene.add(
    sun,
    floorOf(new THREE.MeshPhysicalMaterial({ color: 0x23262d, roughness: 0.55 }), 3.4),
    meshAt([0, 1.55, -1], new THREE.TorusKnotGeometry(0.65, 0.23, 160, 24), gold),
    ...SPHERES.map((look, at) => meshAt([1.3 * at - 1.95, 0.55, 0.8], sphere, new THREE.MeshPhysicalMaterial(look))),
  );
  const camera = cameraAt(gl, [0, 2.3, 6], [0, 1, 0]);
  return () => renderer.render(scene, camera);
}

export default function draw(gl: WebGL2RenderingContext): void {
  setUp(gl)();
}
