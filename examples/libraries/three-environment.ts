// three.js: environment maps. A mirror reflects a cube map drawn at run time, and glass refracts a mipmapped copy
// of the scene.
import * as THREE from 'three';
import { checker, paint } from './kit/patterns.ts';
import { cameraAt, floorOf, meshAt, rendererOn, textureOf } from './kit/three.ts';

export const size = [480, 320];

function sky(renderer: THREE.WebGLRenderer): THREE.CubeTexture {
  const [horizon, zenith] = [new THREE.Color(0xffd2a0), new THREE.Color(0x2f62c8)];
  const panorama = textureOf(
    paint(64, (_, v) => {
      const { r, g, b } = horizon
        .clone()
        .lerp(zenith, Math.sqrt(Math.abs(2 * v - 1)))
        .convertLinearToSRGB();
      return [255 * r, 255 * g, 255 * b, 255];
    }),
    64,
  );
  return new THREE.WebGLCubeRenderTarget(64).fromEquirectangularTexture(renderer, panorama).texture;
}

export default function draw(gl: WebGL2RenderingContext): void {
  const renderer = rendererOn(gl);
  const scene = new THREE.Scene();
  scene.background = sky(renderer);
  const sun = new THREE.DirectionalLight(0xfff0dd, 2);
  sun.position.set(-3, 5, 4);
  const map = textureOf(checker(64, [235, 228, 215, 255], [60, 70, 90, 255]), 64);
  map.repeat.set(8, 8);
  scene.add(
    sun,
    new THREE.HemisphereLight(0xaac8ff, 0x605040, 1.2),
    floorOf(new THREE.MeshLambertMaterial({ map }), 6),
  );
  const pillar = new THREE.CapsuleGeometry(0.25, 1, 8, 20);
  for (let at = 0; at < 9; at++) {
    const color = new THREE.Color().setHSL(at / 9, 0.8, 0.4);
    const angle = 0.6 * at + 0.75;
    scene.add(meshAt([4 * Math.sin(angle), 0.75, 4 * Math.cos(angle)], pillar, new THREE.MeshPhongMaterial({ color })));
  }

  const reflection = new THREE.WebGLCubeRenderTarget(128, {
    generateMipmaps: true,
    minFilter: THREE.LinearMipmapLinearFilter,
  });
  const probe = new THREE.CubeCamera(0.1, 50, reflection);
  probe.position.set(-1, 1, 0);
  probe.update(renderer, scene);

  const ball = new THREE.SphereGeometry(1, 48, 32);
  const glass = new THREE.MeshPhysicalMaterial({ transmission: 1, thickness: 1.2, roughness: 0.12, color: 0xd8fff0 });
  scene.add(
    meshAt([-1, 1, 0], ball, new THREE.MeshBasicMaterial({ envMap: reflection.texture })),
    meshAt([1.1, 0.8, 1], ball.clone().scale(0.8, 0.8, 0.8), glass),
  );
  renderer.render(scene, cameraAt(gl, [0, 1.9, 6], [0, 0.9, 0]));
}
