// A planet with a ring of instanced rocks, a glowing moon and stars. The engine loads each shader as a chunk.
import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera';
import { Engine } from '@babylonjs/core/Engines/engine';
import { GlowLayer } from '@babylonjs/core/Layers/glowLayer';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial';
import { Texture } from '@babylonjs/core/Materials/Textures/texture';
import { Color3, Color4 } from '@babylonjs/core/Maths/math.color';
import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector';
import { CreatePolyhedron } from '@babylonjs/core/Meshes/Builders/polyhedronBuilder';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder';
import '@babylonjs/core/Meshes/thinInstanceMesh';
import { Scene } from '@babylonjs/core/scene';
import cloudsUrl from './assets/clouds.jpg';
import './style.css';

const engine = new Engine(document.querySelector('canvas'), true);
const scene = new Scene(engine);
scene.clearColor = new Color4(0.03, 0.04, 0.1, 1);

const camera = new ArcRotateCamera('camera', -Math.PI / 2, 1.2, 8.5, Vector3.Zero(), scene);
camera.upVector = new Vector3(0.25, 1, 0).normalize();
camera.attachControl();
new DirectionalLight('sun', new Vector3(1, -0.4, 0.8), scene).intensity = 2.2;
new HemisphericLight('sky', Vector3.Up(), scene).intensity = 0.12;

const clouds = new PBRMaterial('clouds', scene);
clouds.albedoTexture = new Texture(cloudsUrl, scene);
clouds.metallic = 0;
clouds.roughness = 0.7;
const planet = CreateSphere('planet', { diameter: 3.8, segments: 32 }, scene);
planet.material = clouds;

const stone = new StandardMaterial('stone', scene);
stone.diffuseColor = new Color3(0.5, 0.43, 0.36);
stone.specularColor = Color3.Black();
const ring = CreatePolyhedron('ring', { type: 3, size: 0.05 }, scene);
ring.material = stone;
ring.thinInstanceAdd(
  Array.from({ length: 900 }, () => {
    const [angle, radius] = [2 * Math.PI * Math.random(), 2.6 + 1.1 * Math.random()];
    const place = new Vector3(radius * Math.cos(angle), 0.1 * Math.random(), radius * Math.sin(angle));
    return Matrix.Compose(
      Vector3.One().scale(0.3 + Math.random()),
      Quaternion.FromEulerAngles(angle, radius, 0),
      place,
    );
  }),
);

const ice = new StandardMaterial('ice', scene);
ice.emissiveColor = new Color3(0.45, 0.8, 1);
ice.disableLighting = true;
const moon = CreateSphere('moon', { diameter: 0.55, segments: 12 }, scene);
moon.material = ice;
moon.position.set(3.3, 2.1, 1);
new GlowLayer('glow', scene).addIncludedOnlyMesh(moon);

const stars = CreatePolyhedron('stars', { type: 1, size: 0.04 }, scene);
stars.material = ice;
stars.thinInstanceAdd(
  Array.from({ length: 900 }, () => Matrix.Translation(...Vector3.Random(-1, 1).normalize().scale(30).asArray())),
);

engine.runRenderLoop(() => {
  const seconds = performance.now() / 1000;
  planet.rotation.y = 0.2 * seconds;
  ring.rotation.y = 0.05 * seconds;
  scene.render();
});
window.addEventListener('resize', () => engine.resize());
