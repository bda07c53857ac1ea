// three.js: decals. Markings lie in the plane of a road, and stickers on a ball, and polygon offset keeps them in front.
import * as THREE from 'three';
import { DecalGeometry } from 'three/addons/geometries/DecalGeometry.js';
import { cameraAt, meshAt, rendererOn } from './kit/three.ts';

export const size = [480, 320];

const decal = (color: number, opacity = 1): THREE.Material =>
  new THREE.MeshLambertMaterial({
    color,
    opacity,
    transparent: opacity < 1,
    depthWrite: false,
    depthFunc: THREE.LessDepth,
    polygonOffset: true,
    polygonOffsetFactor: -4,
    polygonOffsetUnits: -4,
  });

const flat = (width: number, length: number): THREE.BufferGeometry =>
  new THREE.PlaneGeometry(width, length).rotateX(-Math.PI / 2);

export default function draw(gl: WebGL2RenderingContext): void {
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0x9cc4e4);
  const sun = new THREE.DirectionalLight(0xffffff, 2.2);
  sun.position.set(2, 4, 3);
  const ball = meshAt(
    [1.1, 0.9, 0],
    new THREE.SphereGeometry(0.9, 32, 20),
    new THREE.MeshPhongMaterial({ color: 0xe8e0d0 }),
  );
  scene.add(
    sun,
    new THREE.AmbientLight(0xffffff, 0.7),
    ball,
    meshAt([0, 0, -2], flat(7, 10), new THREE.MeshLambertMaterial({ color: 0x40444c })),
  );
  ball.updateMatrixWorld();

  const markings = [0, 1, 2, 3, 4].map((at) => meshAt([-1.2, 0, 2 - 1.9 * at], flat(0.3, 1.1), decal(0xffd040)));
  const stickers = [0xe03030, 0x2060e0].map((color, at) => {
    const [place, turn] = [new THREE.Vector3(0.75 + 0.5 * at, 1.3 - 0.35 * at, 0.75), new THREE.Euler(0, 0, 0.5 + at)];
    return new THREE.Mesh(new DecalGeometry(ball, place, turn, new THREE.Vector3(0.7, 0.7, 1)), decal(color, 0.8));
  });
  for (const mesh of [...markings, ...stickers]) scene.add(Object.assign(mesh, { renderOrder: 1 }));
  rendererOn(gl).render(scene, cameraAt(gl, [0, 2.4, 5.5], [0, 0.5, 0]));
}
