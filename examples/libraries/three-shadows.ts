// three.js: standard materials on a mipmapped floor, with filtered shadows from the sun, a spot light and a lamp.
import * as THREE from 'three';
import { TeapotGeometry } from 'three/addons/geometries/TeapotGeometry.js';
import { checker } from './kit/patterns.ts';
import { cameraAt, floorOf, meshAt, rendererOn, textureOf } from './kit/three.ts';

export const size = [480, 320];

function lights(): THREE.Light[] {
  const sun = new THREE.DirectionalLight(0xfff1dc, 2.2);
  sun.position.set(4, 6, 3);
  const spot = new THREE.SpotLight(0x7fb0ff, 70, 0, 0.55, 0.5);
  spot.position.set(-4, 5, 1);
  const lamp = new THREE.PointLight(0xff9040, 5);
  lamp.position.set(0.9, 1.5, 1.8);
  for (const light of [sun, spot, lamp]) {
    light.castShadow = true;
    light.shadow.mapSize.setScalar(light === lamp ? 256 : 512);
    light.shadow.normalBias = 0.03;
    light.shadow.radius = 2;
  }
  return [sun, spot, lamp, new THREE.HemisphereLight(0xbcd4ff, 0x40342a, 0.6)];
}

export function setUp(gl: WebGL2RenderingContext): () => void {
  const renderer = rendererOn(gl);
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = THREE.ACESFilmicToneMapping;

  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0x1c2433);
  scene.fog = new THREE.Fog(scene.background, 8, 18);
  const map = textureOf(checker(64, [205, 200, 190, 255], [130, 132, 140, 255]), 64);
  map.repeat.set(20, 20);
  const paint = (color: number, roughness: number): THREE.Material =>
    new THREE.MeshStandardMaterial({ color, roughness, side: THREE.DoubleSide });
  scene.add(
    ...lights(),
    floorOf(new THREE.MeshStandardMaterial({ map, roughness: 0.9 }), 20),
    meshAt([-0.1, 1.25, -0.6], new THREE.TorusKnotGeometry(0.65, 0.22, 128, 20), paint(0xd8432e, 0.35)),
    meshAt([-1.9, 0.5, 0.7], new TeapotGeometry(0.5, 8), paint(0xf2efe6, 0.25)),
    meshAt([2, 0.6, 0.3], new THREE.SphereGeometry(0.6, 40, 24), paint(0x2a9d8f, 0.45)),
    meshAt([0.2, 0.3, 1.5], new THREE.BoxGeometry(0.6, 0.6, 0.6).rotateY(0.6), paint(0xe9b44c, 0.7)),
  );
  const camera = cameraAt(gl, [0.6, 3, 6.2], [0, 0.7, 0]);
  return () => renderer.render(scene, camera);
}

export default function draw(gl: WebGL2RenderingContext): void {
  setUp(gl)();
}
