// three.js: a binary glTF model, loaded by GLTFLoader and posed part of the way through its animation.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { gearsModel } from './kit/gears.ts';
import { cameraAt, rendererOn, roomLight } from './kit/three.ts';

export const size = [480, 320];

export default async function draw(gl: WebGL2RenderingContext): Promise<void> {
  const model = await new GLTFLoader().parseAsync(await gearsModel(), '');
  const mixer = new THREE.AnimationMixer(model.scene);
  mixer.clipAction(model.animations[0]).play();
  mixer.setTime(0.25);

  const renderer = rendererOn(gl);
  renderer.toneMapping = THREE.NeutralToneMapping;
  renderer.toneMappingExposure = 0.7;
  const scene = new THREE.Scene().add(model.scene);
  scene.background = new THREE.Color(0x20242c);
  scene.environment = roomLight(renderer);
  renderer.render(scene, cameraAt(gl, [-2.2, 1.5, 5.3], [-0.2, -0.05, 0]));
}
