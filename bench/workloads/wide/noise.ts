// Patterns that are sums over octaves, cells or waves, in loops of a fixed length.
import { DIALECTS, useProgram } from '../../../conformance/suites/kit/program.ts';
import type { Workload } from '../../workload.ts';
import { CAMERA_RAY, NOISE_2D } from '../kit/glsl.ts';
import { screenRectangle, screenShader } from '../kit/screen.ts';

export const marble: Workload = screenShader({
  name: 'marble',
  description: 'five octaves of noise, bent twice by more of the same',
  size: 512,
  fragment: `${NOISE_2D}
  #define OCTAVES 5
  float fbm(vec2 p) {
    float sum = 0.0, weight = 0.5;
    mat2 turn = mat2(cos(0.6), sin(0.6), -sin(0.6), cos(0.6));
    for (int i = 0; i < OCTAVES; i++) {
      sum += weight * noise(p);
      p = turn * p * 2.0 + 7.0;
      weight *= 0.5;
    }
    return sum;
  }

  void main() {
    vec2 p = 4.0 * gl_FragCoord.xy / resolution;
    vec2 first = vec2(fbm(p + 0.1 * time), fbm(p + vec2(3.1, 6.4)));
    vec2 second = vec2(fbm(p + 3.0 * first + sin(0.2 * time)), fbm(p + 3.0 * first + vec2(9.4, 1.8)));
    float f = fbm(p + 3.0 * second);
    vec3 color = mix(vec3(0.05, 0.25, 0.35), vec3(0.95, 0.85, 0.65), smoothstep(0.2, 0.8, f));
    color = mix(color, vec3(0.5, 0.1, 0.1), 0.6 * first.y * second.x);
    result = vec4(color * (0.6 + 0.4 * pow(abs(sin(14.0 * f)), 0.3)), 1.0);
  }`,
});

const CELLS = `
uniform float time, sharpness;
varying vec2 place;

vec2 hash(vec2 cell) {
  return fract(sin(mat2(91.7, 213.3, 157.9, 47.1) * cell) * 9371.37);
}

void main() {
  vec2 home = floor(place), within = fract(place);
  vec4 sum = vec4(0.0);
  float nearest = 9.0, second = 9.0;
  for (int y = -1; y <= 1; y++) {
    for (int x = -1; x <= 1; x++) {
      vec2 step = vec2(x, y), seed = hash(home + step);
      float gap = distance(step + 0.5 + 0.4 * sin(time + 6.2831 * seed), within);
      sum += vec4(0.55 + 0.45 * cos(5.0 * seed.x + vec3(0.0, 1.0, 2.0)), 1.0) * exp(-sharpness * gap);
      if (gap < nearest) {
        second = nearest;
        nearest = gap;
      } else if (gap < second) {
        second = gap;
      }
    }
  }
  gl_FragColor = vec4(sum.rgb / sum.a * smoothstep(0.0, 0.08, second - nearest) * (1.0 - 0.5 * nearest), 1.0);
}`;

export const cells: Workload = {
  name: 'cells',
  description: 'Voronoi cells blended with exp, in GLSL ES 1.00',
  size: 768,
  setUp(gl) {
    const { header } = DIALECTS[100];
    const vertex = `attribute vec2 position;
    varying vec2 place;
    void main() {
      place = position * 7.0;
      gl_Position = vec4(position, 0.0, 1.0);
    }`;
    const program = useProgram(gl, header + vertex, header + CELLS);
    gl.uniform1f(gl.getUniformLocation(program, 'time'), 3.7);
    gl.uniform1f(gl.getUniformLocation(program, 'sharpness'), 12);
    return screenRectangle(gl);
  },
};

export const ocean: Workload = screenShader({
  name: 'ocean',
  description: 'water as a sum of 24 waves of exp(sin), which reflects a sky',
  size: 512,
  fragment: `${CAMERA_RAY}
  // The height, and its slope along x and z.
  vec3 waves(vec2 p, int count) {
    vec3 sum = vec3(0.0);
    float frequency = 0.9, amplitude = 0.2;
    for (int i = 0; i < count; i++) {
      float heading = float(i) * 2.399;
      vec2 direction = vec2(cos(heading), sin(heading));
      float phase = dot(direction, p) * frequency + time * sqrt(9.8 * frequency);
      float crest = amplitude * exp(sin(phase) - 1.0);
      vec2 slope = direction * frequency * crest * cos(phase);
      sum += vec3(crest, slope);
      p -= 0.3 * slope / frequency;
      frequency *= 1.17;
      amplitude *= 0.82;
    }
    return sum;
  }

  vec3 sky(vec3 ray) {
    float sun = max(dot(ray, normalize(vec3(0.2, 0.2, 1.0))), 0.0);
    return mix(vec3(0.9, 0.7, 0.55), vec3(0.2, 0.4, 0.8), sqrt(abs(ray.y))) + 2.0 * pow(sun, 300.0);
  }

  void main() {
    vec3 eye = vec3(0.0, 2.5, 0.0), ray = cameraRay(eye, vec3(0.0, 0.5, 6.0), 1.6);
    if (ray.y > -0.01) {
      result = vec4(sky(ray), 1.0);
      return;
    }
    float t = -eye.y / ray.y;
    for (int i = 0; i < 2; i++) t = (waves(eye.xz + ray.xz * t, 6).x - eye.y) / ray.y;
    vec3 water = waves(eye.xz + ray.xz * t, 24);
    vec3 n = normalize(vec3(-water.y, 1.0 + 0.05 * t, -water.z));
    float fresnel = 0.03 + 0.97 * pow(1.0 - clamp(dot(n, -ray), 0.0, 1.0), 5.0);
    result = vec4(mix(vec3(0.02, 0.2, 0.28) * (0.6 + water.x), sky(reflect(ray, n)), fresnel), 1.0);
  }`,
});
