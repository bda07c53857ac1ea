// three.js: 1,600 columns in one instanced draw, and a batched mesh of several shapes above them.
import * as THREE from 'three';
import { cameraAt, rendererOn } from './kit/three.ts';

export const size = [480, 320];

const SIDE = 40;

function columns(): THREE.InstancedMesh {
  const geometry = new THREE.BoxGeometry(0.22, 1, 0.22).translate(0, 0.5, 0);
  const mesh = new THREE.InstancedMesh(geometry, new THREE.MeshLambertMaterial(), SIDE * SIDE);
  for (let at = 0; at < mesh.count; at++) {
    const [x, z] = [at % SIDE, Math.floor(at / SIDE)].map((cell) => (cell - SIDE / 2 + 0.5) / 4);
    const radius = Math.sqrt(x * x + z * z);
    const height = 0.8 + Math.cos(2.4 * radius) / (1.3 + 0.3 * radius);
    mesh.setMatrixAt(at, new THREE.Matrix4().makeScale(1, height, 1).setPosition(x, 0, z));
    mesh.setColorAt(at, new THREE.Color().setHSL(0.45 + 0.42 * height, 0.75, 0.2 + 0.18 * height));
  }
  return mesh;
}

function gems(): THREE.BatchedMesh {
  const mesh = new THREE.BatchedMesh(12, 512, 0, new THREE.MeshPhongMaterial({ color: 0xffe9b0, flatShading: true }));
  const shapes = [THREE.OctahedronGeometry, THREE.IcosahedronGeometry, THREE.DodecahedronGeometry].map((Shape) =>
    mesh.addGeometry(new Shape(0.28)),
  );
  for (let at = 0; at < 12; at++) {
    const place = new THREE.Matrix4().makeTranslation(2.6, 2.3, 0);
    mesh.setMatrixAt(mesh.addInstance(shapes[at % 3]), new THREE.Matrix4().makeRotationY(at * 0.5236).multiply(place));
  }
  return mesh;
}

export default function draw(gl: WebGL2RenderingContext): void {
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0x14121f);
  const sun = new THREE.DirectionalLight(0xffffff, 2.5);
  sun.position.set(2, 5, 3.5);
  scene.add(sun, new THREE.AmbientLight(0x8090ff, 0.6), columns(), gems());
  rendererOn(gl).render(scene, cameraAt(gl, [7, 7, 9], [0, 0.2, 0]));
}
