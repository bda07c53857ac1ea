// three.js: multiple render targets. One pass writes colours and normals, and a second draws them as a comic,
// with outlines where the normal or the depth jumps.
import * as THREE from 'three';
import { TeapotGeometry } from 'three/addons/geometries/TeapotGeometry.js';
import { FullScreenQuad } from 'three/addons/postprocessing/Pass.js';
import { cameraAt, floorOf, meshAt, rendererOn } from './kit/three.ts';

export const size = [480, 320];

const surface = (...tint: number[]): THREE.Material =>
  new THREE.ShaderMaterial({
    glslVersion: THREE.GLSL3,
    side: THREE.DoubleSide,
    uniforms: { tint: { value: tint } },
    vertexShader: `out vec3 facing;
      void main() { facing = normalMatrix * normal; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1); }`,
    fragmentShader: `uniform vec3 tint; in vec3 facing;
      layout(location = 0) out vec4 color; layout(location = 1) out vec4 normal;
      void main() { color = vec4(tint, 1); normal = vec4(normalize(facing), 1); }`,
  });

const COMIC = `uniform sampler2D colors, normals, depths;
  void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec4 color = texelFetch(colors, at, 0);
    vec3 normal = texelFetch(normals, at, 0).xyz;
    float ink = 0.0;
    for (int side = 0; side < 2; side++) {
      ivec2 beside = max(at - ivec2(side, 1 - side), 0);
      ink += step(0.5, distance(normal, texelFetch(normals, beside, 0).xyz));
      ink += step(0.0006, abs(texelFetch(depths, at, 0).r - texelFetch(depths, beside, 0).r));
    }
    float light = 0.62 + 0.13 * ceil(3.0 * max(0.0, dot(normal, vec3(0.48, 0.64, 0.6))));
    vec3 painted = mix(vec3(0.99, 0.95, 0.86), color.rgb * light, color.a);
    gl_FragColor = vec4(ink > 0.0 ? vec3(0.12, 0.1, 0.16) : painted, 1);
  }`;

export default function draw(gl: WebGL2RenderingContext): void {
  const renderer = rendererOn(gl);
  const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
  const depthTexture = new THREE.DepthTexture(width, height);
  const buffers = new THREE.WebGLRenderTarget(width, height, { count: 2, depthTexture });
  const [colors, normals] = buffers.textures;
  normals.type = THREE.HalfFloatType;

  const scene = new THREE.Scene().add(
    floorOf(surface(0.6, 0.82, 0.8), 2.9),
    meshAt([0, 0.9, -0.4], new TeapotGeometry(0.9, 10), surface(0.95, 0.38, 0.3)),
    meshAt([1.6, 0.2, 1.3], new THREE.TorusGeometry(0.42, 0.2, 16, 40).rotateX(Math.PI / 2), surface(1, 0.76, 0.3)),
    meshAt([-1.4, 0.25, 1.4], new THREE.BoxGeometry(0.5, 0.5, 0.5).rotateY(0.7), surface(1, 1, 1)),
  );
  renderer.setClearAlpha(0);
  renderer.setRenderTarget(buffers);
  renderer.render(scene, cameraAt(gl, [0, 3, 5.6], [0, 0.4, 0]));
  renderer.setRenderTarget(null);

  const uniforms = { colors: { value: colors }, normals: { value: normals }, depths: { value: depthTexture } };
  const vertexShader = 'void main() { gl_Position = vec4(position, 1); }';
  new FullScreenQuad(new THREE.ShaderMaterial({ uniforms, vertexShader, fragmentShader: COMIC })).render(renderer);
}
