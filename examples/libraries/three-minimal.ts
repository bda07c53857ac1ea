// three.js: the shortest scene. Given only a context, the renderer asks the document for a canvas of its own.
import 'exact-gl/globals';
import * as THREE from 'three';

export const size = [480, 320];

export default function draw(gl: WebGL2RenderingContext): void {
  const renderer = new THREE.WebGLRenderer({ context: gl });
  renderer.setSize(480, 320);
  const knot = new THREE.Mesh(new THREE.TorusKnotGeometry(1, 0.35, 128, 24), new THREE.MeshNormalMaterial());
  renderer.render(new THREE.Scene().add(knot), new THREE.PerspectiveCamera(45, 1.5).translateZ(5.5));
  renderer.dispose();
}
