// Workloads that read cube maps, float textures and 3D textures.
import { clear, useShaders, type Workload } from '../../workload.ts';
import { CAMERA_RAY } from '../kit/glsl.ts';
import { MODEL_INPUTS, MODEL_VERTEX, setCamera, yard } from '../kit/models.ts';
import { screenPass, screenRectangle, screenShader } from '../kit/screen.ts';
import { bindCanvas, newTexture, painted, paintedBytes, renderTarget } from '../kit/textures.ts';

/** The direction of a place on each face of a cube map, with `s` and `t` from -1 to 1. */
const FACES: ((s: number, t: number) => number[])[] = [
  (s, t) => [1, -t, -s],
  (s, t) => [-1, -t, s],
  (s, t) => [s, 1, t],
  (s, t) => [s, -1, -t],
  (s, t) => [s, -t, 1],
  (s, t) => [-s, -t, -1],
];

function surroundings(direction: number[]): number[] {
  const [x, y, z] = direction.map((part) => part / Math.hypot(...direction));
  const isWindow = Math.sin(9 * Math.atan2(x, z)) > 0 && Math.sin(14 * y) > 0;
  return y < 0 ? [0.5 + 0.3 * x, 0.35, 0.25 + 0.2 * z, 1] : isWindow ? [1, 0.95, 0.8, 1] : [0.2, 0.3 + 0.3 * y, 0.7, 1];
}

export const cubeMap: Workload = {
  name: 'cube-map',
  description: 'glass and metal that reflect and refract a mipmapped cube map, with four lookups for each pixel',
  size: 512,
  setUp(gl) {
    const side = 128;
    const uniform = useShaders(
      gl,
      MODEL_VERTEX,
      `${MODEL_INPUTS}
      uniform samplerCube surroundings;
      uniform float roughness;
      void main() {
        vec3 n = normalize(worldNormal), ray = normalize(worldPosition - eye);
        vec3 mirrored = textureLod(surroundings, reflect(ray, n), roughness * 7.0).rgb;
        vec3 through = vec3(
          texture(surroundings, refract(ray, n, 0.65)).r,
          texture(surroundings, refract(ray, n, 0.67)).g,
          texture(surroundings, refract(ray, n, 0.69)).b);
        float fresnel = 0.35 + 0.65 * pow(clamp(1.0 + dot(ray, n), 0.0, 1.0), 3.0);
        result = vec4(mix(through * baseColor, mirrored, fresnel), 1.0);
      }`,
    );
    newTexture(gl, gl.TEXTURE_CUBE_MAP, gl.LINEAR_MIPMAP_LINEAR);
    FACES.forEach((directionAt, face) => {
      const texels = paintedBytes(side, (u, v) => surroundings(directionAt(2 * u - 1, 2 * v - 1)));
      gl.texImage2D(
        gl.TEXTURE_CUBE_MAP_POSITIVE_X + face,
        0,
        gl.RGBA,
        side,
        side,
        0,
        gl.RGBA,
        gl.UNSIGNED_BYTE,
        texels,
      );
    });
    gl.generateMipmap(gl.TEXTURE_CUBE_MAP);
    setCamera(gl, uniform);
    const roughness = uniform('roughness');
    const drawYard = yard(gl)(uniform, (object) => gl.uniform1f(roughness, (object % 6) / 10));
    return () => {
      clear(gl);
      drawYard();
    };
  },
};

const WAVE_STEP = `uniform highp sampler2D water; // height, speed
float heightAt(ivec2 cell) { return texelFetch(water, clamp(cell, ivec2(0), textureSize(water, 0) - 1), 0).r; }
void main() {
  ivec2 cell = ivec2(gl_FragCoord.xy), x = ivec2(1, 0), y = ivec2(0, 1);
  vec4 state = texelFetch(water, cell, 0);
  float around = heightAt(cell - x) + heightAt(cell + x) + heightAt(cell - y) + heightAt(cell + y);
  state.g = 0.995 * (state.g + 0.45 * (around - 4.0 * state.r));
  state.r += state.g;
  result = state;
}`;

const WAVE_PICTURE = `uniform highp sampler2D water;
void main() {
  vec2 e = vec2(0.004, 0.0);
  float here = texture(water, uv).r;
  vec3 n = normalize(vec3(here - texture(water, uv + e.xy).r, here - texture(water, uv + e.yx).r, 0.25));
  result = vec4(vec3(0.1, 0.45, 0.6) * (0.8 + n.x) + pow(max(dot(n, vec3(0.36, 0.48, 0.8)), 0.0), 30.0), 1.0);
}`;

export const floatTextures: Workload = {
  name: 'float-textures',
  description: '12 steps of a wave simulation between RGBA32F targets of 384x384, then a bilinear view of it',
  size: 512,
  setUp(gl) {
    const [side, steps] = [384, 12];
    gl.getExtension('EXT_color_buffer_float');
    gl.getExtension('OES_texture_float_linear');
    const [step, picture, draw] = [screenPass(gl, WAVE_STEP), screenPass(gl, WAVE_PICTURE), screenRectangle(gl)];
    const drop = (distance: number): number => Math.cos(110 * distance) * Math.exp(-9 * distance);
    const heights = painted(side, (u, v) => [
      drop(Math.hypot(u - 0.3, v - 0.4)) + drop(Math.hypot(u - 0.7, v - 0.65)),
      0,
      0,
      1,
    ]);
    const start = newTexture(gl, gl.TEXTURE_2D);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, side, side, 0, gl.RGBA, gl.FLOAT, new Float32Array(heights));
    const targets = [renderTarget(gl, side, gl.RGBA32F), renderTarget(gl, side, gl.RGBA32F)];
    return () => {
      step.use();
      gl.bindTexture(gl.TEXTURE_2D, start);
      for (let index = 0; index < steps; index++) {
        const target = targets[index % 2];
        target.bind();
        draw();
        gl.bindTexture(gl.TEXTURE_2D, target.texture);
      }
      bindCanvas(gl);
      picture.use();
      draw();
    };
  },
};

export const volume: Workload = screenShader({
  name: 'volume',
  description: 'a ray caster through a 3D texture of 64x64x64, with a colour table in a second texture',
  size: 384,
  fragment: `${CAMERA_RAY}
  uniform highp sampler3D scan;
  uniform sampler2D colorTable;
  uniform float stride;

  void main() {
    vec3 eye = vec3(1.5, 1.3, 1.9), ray = cameraRay(eye, vec3(0.5), 2.4);
    vec3 low = -eye / ray, high = (1.0 - eye) / ray, near = min(low, high), far = max(low, high);
    float leave = min(far.x, min(far.y, far.z));
    vec4 sum = vec4(0.0);
    for (float t = max(near.x, max(near.y, near.z)); t < leave && sum.a < 0.95; t += stride) {
      vec4 color = textureLod(colorTable, vec2(textureLod(scan, eye + ray * t, 0.0).r, 0.5), 0.0);
      sum += (1.0 - sum.a) * vec4(color.rgb, 1.0) * color.a;
    }
    result = vec4(sum.rgb + (1.0 - sum.a) * 0.1, 1.0);
  }`,
  prepare(gl, uniform) {
    const side = 64;
    const voxels = Uint8Array.from({ length: side ** 3 }, (_, at) => {
      const [x, y, z] = [at, at / side, at / side ** 2].map((along) => (Math.floor(along) % side) / side - 0.5);
      const lumps = 0.7 + 0.3 * Math.sin(17 * x) * Math.sin(15 * y) * Math.sin(19 * z);
      return 255 * Math.min(1, Math.max(0, 2.2 - 4 * Math.hypot(x, y, z))) * lumps;
    });
    newTexture(gl, gl.TEXTURE_3D);
    gl.texParameteri(gl.TEXTURE_3D, gl.TEXTURE_WRAP_R, gl.CLAMP_TO_EDGE);
    gl.texImage3D(gl.TEXTURE_3D, 0, gl.R8, side, side, side, 0, gl.RED, gl.UNSIGNED_BYTE, voxels);
    gl.activeTexture(gl.TEXTURE1);
    const table = Uint8Array.from(
      Array.from({ length: 256 }, (_, at) => [at, 60 + at / 2, 255 - at, at > 190 ? 150 : at / 20]).flat(),
    );
    newTexture(gl, gl.TEXTURE_2D);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 256, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, table);
    gl.uniform1i(uniform('colorTable'), 1);
    gl.uniform1f(uniform('stride'), 1 / side);
  },
});
