// three.js: thin spokes, and leaves cut out by alpha to coverage. One sample a pixel on the left, four on the right.
import * as THREE from 'three';
import { paint } from './kit/patterns.ts';
import { meshAt, rendererOn, textureOf } from './kit/three.ts';

export const size = [480, 320];

function wheel(): THREE.Scene {
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0xf3ead8);
  const sun = new THREE.DirectionalLight(0xffffff, 2.5);
  sun.position.set(1, 2, 3);
  const iron = new THREE.MeshPhongMaterial({ color: 0x33415c });
  scene.add(sun, new THREE.AmbientLight(), meshAt([0, 0, 0], new THREE.TorusGeometry(1, 0.05, 10, 64), iron));
  const outline = paint(32, (u, v) => [70, 110 + 90 * v, 50, 2500 * (v * (1 - v) * 1.7 - Math.abs(u - 0.5))]);
  const green = new THREE.MeshBasicMaterial({ map: textureOf(outline, 32), alphaTest: 0.5, alphaToCoverage: true });
  const spoke = new THREE.CylinderGeometry(0.008, 0.008, 2, 6);
  const leaf = new THREE.PlaneGeometry(0.3, 0.5).translate(0, 1.27, 0);
  for (let at = 0; at < 18; at++) {
    scene.add(meshAt([0, 0, 0], spoke, iron).rotateZ((at * Math.PI) / 18));
    scene.add(meshAt([0, 0, 0], leaf, green).rotateZ((at * Math.PI) / 9));
  }
  scene.rotation.set(-0.2, 0.6, 0.05);
  return scene;
}

export default function draw(gl: WebGL2RenderingContext): void {
  const renderer = rendererOn(gl);
  const [width, height] = [gl.drawingBufferWidth / 2, gl.drawingBufferHeight];
  const camera = new THREE.PerspectiveCamera(40, width / height, 1, 10).translateZ(6);
  const [scene, screen] = [wheel(), new THREE.Scene()];
  for (const [half, samples] of [0, 4].entries()) {
    const target = new THREE.WebGLRenderTarget(width, height, { samples, colorSpace: THREE.SRGBColorSpace });
    renderer.setRenderTarget(target);
    renderer.render(scene, camera);
    const picture = new THREE.MeshBasicMaterial({ map: target.texture });
    screen.add(meshAt([half - 0.5, 0, 0], new THREE.PlaneGeometry(1, 2), picture));
  }
  renderer.setRenderTarget(null);
  renderer.render(screen, new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1));
}
