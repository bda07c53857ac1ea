// three.js: tentacles bent by skeletons, whose matrices come from a float texture, round a body with a morph target.
import * as THREE from 'three';
import { cameraAt, floorOf, meshAt, rendererOn } from './kit/three.ts';

export const size = [480, 320];

const BONES = 10;
const LENGTH = 2.6;

/** Each vertex follows the two bones that it lies between. */
function tentacleGeometry(): THREE.BufferGeometry {
  const geometry = new THREE.CylinderGeometry(0.02, 0.2, LENGTH, 14, 45).translate(0, LENGTH / 2, 0);
  const { position } = geometry.attributes;
  const along = Array.from({ length: position.count }, (_, at) => Math.abs(position.getY(at) / LENGTH) * (BONES - 1));
  const indices = along.flatMap((bone) => [Math.floor(bone), Math.min(BONES - 1, Math.floor(bone) + 1), 0, 0]);
  const weights = along.flatMap((bone) => [1 - (bone % 1), bone % 1, 0, 0]);
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(indices, 4));
  return geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(weights, 4));
}

function tentacle(geometry: THREE.BufferGeometry, material: THREE.Material, curl: number): THREE.SkinnedMesh {
  const bones = Array.from({ length: BONES }, () => new THREE.Bone());
  for (const [at, bone] of bones.slice(1).entries()) {
    bone.position.y = LENGTH / (BONES - 1);
    bones[at].add(bone);
  }
  const mesh = new THREE.SkinnedMesh(geometry, material).add(bones[0]);
  mesh.bind(new THREE.Skeleton(bones));
  for (const [at, bone] of bones.entries()) bone.rotation.set(at === 0 ? 2.05 : -curl * at, 0, 0.1 * Math.sin(at));
  mesh.castShadow = true;
  return mesh;
}

function body(material: THREE.Material): THREE.Mesh {
  const geometry = new THREE.SphereGeometry(0.6, 40, 28);
  const { position, normal } = geometry.clone().scale(1.1, 1.8, 1.1).translate(0, 0.3, 0).attributes;
  geometry.morphAttributes = { position: [position], normal: [normal] };
  const mesh = meshAt([0, 0.95, 0], geometry, material);
  mesh.morphTargetInfluences = [0.5];
  return mesh;
}

export default function draw(gl: WebGL2RenderingContext): void {
  const renderer = rendererOn(gl);
  renderer.shadowMap.enabled = true;
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0x0b3a4d);
  scene.fog = new THREE.FogExp2(scene.background, 0.09);
  const sun = new THREE.DirectionalLight(0xffffff, 2.6);
  sun.position.set(2, 6, 3);
  sun.castShadow = true;
  const skin = new THREE.MeshPhongMaterial({ color: 0xf0604a, shininess: 60 });
  const sand = new THREE.MeshLambertMaterial({ color: 0x8fb0a0 });
  scene.add(sun, new THREE.HemisphereLight(0x80d0ff, 0x304030), floorOf(sand, 40), body(skin));

  const geometry = tentacleGeometry();
  for (let at = 0; at < 8; at++) {
    const arm = tentacle(geometry, skin, 0.085 + 0.025 * (at % 3));
    arm.position.y = 0.62;
    arm.rotation.y = ((at + 0.4) * Math.PI) / 4;
    scene.add(arm);
  }
  const eye = new THREE.SphereGeometry(0.1, 16, 12);
  for (const x of [-0.2, 0.24])
    scene.add(meshAt([x, 1.1, 0.55], eye, new THREE.MeshPhongMaterial({ color: 0x101018 })));
  renderer.render(scene, cameraAt(gl, [0.3, 2.6, 4.8], [0, 0.7, 0]));
}
