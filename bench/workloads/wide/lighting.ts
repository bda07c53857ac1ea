// Forward renderers, whose loops and branches are steered by uniforms.
import { mat4 } from 'gl-matrix';
import { bindTarget } from '../../../conformance/suites/kit/images.ts';
import { clear, seededRandom, useShaders, type Workload } from '../../workload.ts';
import { MICROFACETS, TONE_MAP } from '../kit/glsl.ts';
import { MODEL_INPUTS, MODEL_VERTEX, setCamera, yard } from '../kit/models.ts';
import { passOf, type Uniforms } from '../kit/screen.ts';
import { bindCanvas, bricks, newTexture, surfaceTexture } from '../kit/textures.ts';

/** Coloured lamps over the yard. */
function lamps(count: number): { position: number[]; color: number[] }[] {
  const random = seededRandom(24);
  return Array.from({ length: count }, () => ({
    position: [random() * 11 - 5.5, 1.2 + random() * 1.5, random() * 12 - 8],
    color: [random(), random(), random()],
  }));
}

/** The frame that draws the yard with the current program. */
function yardFrame(gl: WebGL2RenderingContext, uniform: Uniforms, before?: (object: number) => void): () => void {
  setCamera(gl, uniform);
  const drawYard = yard(gl)(uniform, before);
  return () => {
    clear(gl);
    drawYard();
  };
}

export const manyLights: Workload = {
  name: 'many-lights',
  description: 'Blinn-Phong under 24 point lights in an array of structs, with their count in a uniform',
  size: 384,
  setUp(gl) {
    const uniform = useShaders(
      gl,
      MODEL_VERTEX,
      `${MODEL_INPUTS}
      struct Light { vec3 position; vec3 color; vec3 falloff; };
      uniform Light lights[32];
      uniform int lightCount;
      uniform float shininess;
      uniform sampler2D diffuseMap;

      vec3 shade(Light light, vec3 n, vec3 v, vec3 albedo) {
        vec3 l = normalize(light.position - worldPosition);
        float d = distance(light.position, worldPosition);
        float specular = pow(max(dot(n, normalize(l + v)), 0.0), shininess);
        return light.color * (albedo * max(dot(n, l), 0.0) + 0.5 * specular) / dot(light.falloff, vec3(1.0, d, d * d));
      }

      void main() {
        vec3 albedo = baseColor * texture(diffuseMap, uv).rgb, color = 0.05 * albedo;
        vec3 n = normalize(worldNormal), v = normalize(eye - worldPosition);
        for (int i = 0; i < lightCount; i++) color += shade(lights[i], n, v, albedo);
        result = vec4(color, 1.0);
      }`,
    );
    const lights = lamps(24);
    lights.forEach(({ position, color }, index) => {
      gl.uniform3fv(uniform(`lights[${index}].position`), position);
      gl.uniform3fv(uniform(`lights[${index}].color`), color);
      gl.uniform3f(uniform(`lights[${index}].falloff`), 0.6, 0.1, 0.25);
    });
    gl.uniform1i(uniform('lightCount'), lights.length);
    gl.uniform1f(uniform('shininess'), 48);
    surfaceTexture(gl, 256, bricks);
    return yardFrame(gl, uniform);
  },
};

export const lightBlock: Workload = {
  name: 'light-block',
  description: 'microfacet shading under 32 point and spot lights of limited range, in a uniform block',
  size: 320,
  setUp(gl) {
    const uniform = useShaders(
      gl,
      MODEL_VERTEX,
      `${MODEL_INPUTS}${MICROFACETS}${TONE_MAP}
      struct Light { vec3 position; float range; vec3 color; float intensity; vec3 direction; float cone; };
      layout(std140) uniform Lighting { vec4 ambientAndCount; Light lights[64]; };
      uniform vec2 finish;

      void main() {
        vec3 n = normalize(worldNormal), v = normalize(eye - worldPosition), color = ambientAndCount.rgb * baseColor;
        for (int i = 0; i < int(ambientAndCount.w); i++) {
          Light light = lights[i];
          vec3 toLight = light.position - worldPosition;
          float d = length(toLight);
          if (d > light.range) continue;
          vec3 l = toLight / d;
          float strength = light.intensity * pow(1.0 - pow(d / light.range, 4.0), 2.0) / (d * d);
          if (light.cone > 0.0) strength *= smoothstep(light.cone, light.cone + 0.05, dot(-l, light.direction));
          color += light.color * strength * reflected(n, v, l, baseColor, finish.x, finish.y);
        }
        result = toneMapped(color);
      }`,
    );
    const lights = lamps(32);
    const block = new Float32Array(4 + 64 * 12);
    block.set([0.01, 0.01, 0.02, lights.length]);
    lights.forEach(({ position, color }, index) => {
      const isSpot = index % 3 === 0;
      block.set([...position, 4.5, ...color, isSpot ? 25 : 4, 0, -1, 0, isSpot ? 0.85 : 0], 4 + index * 12);
    });
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
    gl.bufferData(gl.UNIFORM_BUFFER, block, gl.DYNAMIC_DRAW);
    const finish = uniform('finish');
    const frame = yardFrame(gl, uniform, (object) =>
      gl.uniform2f(finish, 0.25 + (object % 7) / 10, +(object % 3 === 0)),
    );
    return () => {
      gl.bufferSubData(gl.UNIFORM_BUFFER, 0, block);
      frame();
    };
  },
};

const ONE_FOR_ALL_MATERIALS = `${MODEL_INPUTS}${MICROFACETS}${TONE_MAP}
uniform bool hasColorMap, hasBumps, hasRim, isToon;
uniform int fogMode;
uniform float fogDensity, exposure, sunAngle;
uniform sampler2D colorMap;

vec3 bumped(vec3 n) {
  float height = 0.02 * texture(colorMap, uv).b;
  vec3 dx = dFdx(worldPosition), dy = dFdy(worldPosition), rx = cross(dy, n), ry = cross(n, dx);
  float area = dot(dx, rx);
  return normalize(abs(area) * n - sign(area) * (dFdx(height) * rx + dFdy(height) * ry));
}

void main() {
  vec3 albedo = pow(baseColor, vec3(2.2));
  if (hasColorMap) albedo *= pow(texture(colorMap, uv).rgb, vec3(2.2));
  vec3 n = normalize(worldNormal), v = normalize(eye - worldPosition);
  if (hasBumps) n = bumped(n);
  vec3 l = normalize(vec3(cos(sunAngle), 1.2, sin(sunAngle)));
  vec3 color = albedo * mix(0.05, 0.2, n.y * 0.5 + 0.5);
  if (isToon) color += albedo * ceil(max(dot(n, l), 0.0) * 3.0) / 3.0;
  else color += 3.0 * reflected(n, v, l, albedo, 0.4, 0.0);
  if (hasRim) color += vec3(0.3, 0.5, 1.0) * pow(1.0 - clamp(dot(n, v), 0.0, 1.0), 3.0);
  float depth = distance(eye, worldPosition) * fogDensity, visible = 1.0;
  if (fogMode == 1) visible = clamp(1.0 - depth, 0.0, 1.0);
  else if (fogMode == 2) visible = exp(-depth);
  else if (fogMode == 3) visible = exp(-depth * depth);
  result = toneMapped(mix(vec3(0.3, 0.4, 0.5), color, visible) * exp2(exposure));
}`;

export const switches: Workload = {
  name: 'switches',
  description: 'one shader for all materials, whose features are switched by uniforms from draw to draw',
  setUp(gl) {
    const uniform = useShaders(gl, MODEL_VERTEX, ONE_FOR_ALL_MATERIALS);
    gl.uniform1i(uniform('fogMode'), 3);
    gl.uniform1f(uniform('fogDensity'), 0.03);
    gl.uniform1f(uniform('exposure'), 1);
    gl.uniform1f(uniform('sunAngle'), 0.7);
    surfaceTexture(gl, 256, bricks);
    const features = ['hasColorMap', 'isToon', 'hasRim', 'hasBumps'].map(uniform);
    return yardFrame(gl, uniform, (object) =>
      features.forEach((feature, bit) => gl.uniform1i(feature, (object >> bit) & 1)),
    );
  },
};

const SHADOWED = `${MODEL_INPUTS}
uniform highp sampler2DShadow shadowMap;
uniform mat4 sunProjection, sunView;
uniform vec3 sun;

float sunlight(vec3 n) {
  vec4 clip = sunProjection * sunView * vec4(worldPosition + 0.04 * n, 1.0);
  vec3 place = clip.xyz / clip.w * 0.5 + 0.5;
  if (any(lessThan(place, vec3(0.0))) || any(greaterThan(place, vec3(1.0)))) return 1.0;
  vec2 texel = 1.0 / vec2(textureSize(shadowMap, 0));
  float sum = 0.0;
  for (int y = -1; y <= 1; y++) {
    for (int x = -1; x <= 1; x++) sum += texture(shadowMap, place + vec3(vec2(x, y) * texel * 1.5, -0.002));
  }
  return sum / 9.0;
}

void main() {
  vec3 n = normalize(worldNormal);
  result = vec4(baseColor * (0.25 + max(dot(n, normalize(sun)), 0.0) * sunlight(n)), 1.0);
}`;

export const shadowMap: Workload = {
  name: 'shadow-map',
  description: 'a depth pass of 1024x1024, then 9 filtered comparisons for each pixel',
  size: 640,
  setUp(gl) {
    const side = 1024;
    const sun = Float32Array.of(7, 8, 3);
    const [projection, view] = [new Float32Array(16), new Float32Array(16)];
    mat4.ortho(projection, -8, 8, -8, 8, 1, 24);
    mat4.lookAt(view, sun, [0, 0, 0], [0, 1, 0]);
    const drawerFor = yard(gl);

    const casting = passOf(gl, MODEL_VERTEX, 'void main() {}');
    gl.uniformMatrix4fv(casting.uniform('projection'), false, projection);
    gl.uniformMatrix4fv(casting.uniform('view'), false, view);
    const drawCasters = drawerFor(casting.uniform);

    const shading = passOf(gl, MODEL_VERTEX, SHADOWED);
    setCamera(gl, shading.uniform);
    gl.uniformMatrix4fv(shading.uniform('sunProjection'), false, projection);
    gl.uniformMatrix4fv(shading.uniform('sunView'), false, view);
    gl.uniform3fv(shading.uniform('sun'), sun);
    const drawShaded = drawerFor(shading.uniform);

    const depths = newTexture(gl, gl.TEXTURE_2D);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, side, side);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    const framebuffer = bindTarget(gl, depths, 'DEPTH_COMPONENT24');
    return () => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      gl.viewport(0, 0, side, side);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      casting.use();
      drawCasters();
      bindCanvas(gl);
      clear(gl);
      shading.use();
      drawShaded();
    };
  },
};
