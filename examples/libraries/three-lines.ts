// three.js: lines of every kind. A strip along the Lorenz attractor, a grid, dashes, a wireframe and a wide line.
import * as THREE from 'three';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { cameraAt, meshAt, rendererOn } from './kit/three.ts';

export const size = [480, 320];

const rainbow = (count: number): number[] =>
  Array.from({ length: count }, (_, at) => new THREE.Color().setHSL(at / count, 0.9, 0.5).toArray()).flat();

function attractor(): THREE.Line {
  const points = [new THREE.Vector3(-8, 27, 7)];
  while (points.length < 6000) {
    const { x, y, z } = points.at(-1)!;
    const velocity = new THREE.Vector3(10 * (z - x), x * z - (8 / 3) * y, x * (28 - y) - z);
    points.push(velocity.multiplyScalar(0.005).add({ x, y, z }));
  }
  const geometry = new THREE.BufferGeometry().setFromPoints(points).scale(0.065, 0.065, 0.04);
  geometry.setAttribute('color', new THREE.Float32BufferAttribute(rainbow(points.length), 3));
  return new THREE.Line(geometry, new THREE.LineBasicMaterial({ vertexColors: true }));
}

function spring(): Line2 {
  const turns = Array.from({ length: 120 }, (_, at) => [0.5 * Math.cos(at / 4), at / 60, 0.5 * Math.sin(at / 4)]);
  const geometry = new LineGeometry().setPositions(turns.flat()).setColors(rainbow(turns.length));
  return new Line2(geometry, new LineMaterial({ vertexColors: true, linewidth: 5 })).translateX(2.7);
}

export default function draw(gl: WebGL2RenderingContext): void {
  const cage = new THREE.EdgesGeometry(new THREE.BoxGeometry(3, 3.3, 2.2).translate(0, 1.66, 0));
  const dashes = new THREE.LineDashedMaterial({ color: 0xc0c8d8, dashSize: 0.12, gapSize: 0.08 });
  const wires = new THREE.MeshBasicMaterial({ color: 0x50e0c0, wireframe: true });
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0x0d1018);
  scene.fog = new THREE.Fog(scene.background, 6, 15);
  scene.add(
    new THREE.GridHelper(24, 36, 0x607090, 0x364058),
    new THREE.LineSegments(cage, dashes).computeLineDistances(),
    meshAt([-2.7, 0.8, 0], new THREE.IcosahedronGeometry(0.8, 1), wires),
    attractor(),
    spring(),
  );
  rendererOn(gl).render(scene, cameraAt(gl, [0.9, 2.7, 7.2], [0, 1.35, 0]));
}
