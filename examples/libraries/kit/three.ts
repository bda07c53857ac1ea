// What the three.js scenes share: a renderer on the scene's context, a camera and a few textures.
import * as THREE from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';

type Point = [x: number, y: number, z: number];

export function rendererOn(gl: WebGL2RenderingContext): THREE.WebGLRenderer {
  return new THREE.WebGLRenderer({ canvas: gl.canvas, context: gl });
}

export function cameraAt(gl: WebGL2RenderingContext, eye: Point, target: Point): THREE.PerspectiveCamera {
  const camera = new THREE.PerspectiveCamera(40, gl.drawingBufferWidth / gl.drawingBufferHeight, 0.1, 100);
  camera.position.set(...eye);
  camera.lookAt(...target);
  return camera;
}

export function meshAt<M extends THREE.Material>(
  position: Point,
  geometry: THREE.BufferGeometry,
  material: M,
): THREE.Mesh<THREE.BufferGeometry, M> {
  const mesh = new THREE.Mesh(geometry, material);
  mesh.position.set(...position);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

export function floorOf(material: THREE.Material, radius: number): THREE.Mesh {
  const floor = new THREE.Mesh(new THREE.CircleGeometry(radius, 64).rotateX(-Math.PI / 2), material);
  floor.receiveShadow = true;
  return floor;
}

/** A repeating sRGB texture with trilinear filtering. */
export function textureOf(pixels: Uint8Array, side: number): THREE.DataTexture {
  const texture = new THREE.DataTexture(pixels, side, side);
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.magFilter = THREE.LinearFilter;
  texture.minFilter = THREE.LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}

/** The light of three.js's studio room, filtered for every roughness. */
export function roomLight(renderer: THREE.WebGLRenderer): THREE.Texture {
  return new THREE.PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0.04, 0.1, 100, { size: 64 }).texture;
}
