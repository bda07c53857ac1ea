// Shaders in which neighbouring pixels take different branches, or leave a loop at different times.
import { seededRandom, type Workload } from '../../workload.ts';
import { CAMERA_RAY } from '../kit/glsl.ts';
import { screenShader } from '../kit/screen.ts';

export const mandelbrot: Workload = screenShader({
  name: 'mandelbrot',
  description: 'an escape-time fractal of up to 300 steps, close to its border',
  size: 640,
  fragment: `
  uniform vec2 center;
  uniform float zoom;
  uniform int maxSteps;

  vec2 square(vec2 z) { return vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y); }

  void main() {
    vec2 c = center + (gl_FragCoord.xy / resolution - 0.5) / zoom, z = vec2(0.0);
    int steps = 0;
    while (steps < maxSteps && dot(z, z) < 64.0) {
      z = square(z) + c;
      steps++;
    }
    vec3 color = vec3(0.0);
    if (steps < maxSteps) {
      float smoothSteps = float(steps) - log2(log2(dot(z, z)));
      color = 0.5 + 0.5 * cos(0.08 * smoothSteps + vec3(2.6, 3.3, 4.0));
    }
    result = vec4(color, 1.0);
  }`,
  prepare(gl, uniform) {
    gl.uniform2f(uniform('center'), -0.7463, 0.1302);
    gl.uniform1f(uniform('zoom'), 25);
    gl.uniform1i(uniform('maxSteps'), 300);
  },
});

const BALLS = 10;

export const pathTracer: Workload = screenShader({
  name: 'path-tracer',
  description: 'random paths among 10 balls, with a switch on the material at each bounce',
  size: 320,
  fragment: `${CAMERA_RAY}
  const int MATTE = 0, METAL = 1, GLASS = 2, LAMP = 3, TILES = 4;
  uniform vec4 balls[${BALLS}];
  uniform vec4 materials[${BALLS}];
  struct Hit { float t; vec3 normal; vec3 color; int kind; };
  uint state;

  float random() {
    state = state * 1664525u + 1013904223u;
    uint mixed = (state ^ (state >> 15)) * 2246822519u;
    return float(mixed >> 8) / 16777216.0;
  }

  vec3 randomDirection() {
    float z = 2.0 * random() - 1.0, angle = 6.2831853 * random();
    return vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z);
  }

  bool trace(vec3 from, vec3 ray, out Hit hit) {
    hit = Hit(ray.y < 0.0 ? -from.y / ray.y : 1e4, vec3(0.0, 1.0, 0.0), vec3(0.8), TILES);
    for (int i = 0; i < ${BALLS}; i++) {
      vec3 offset = from - balls[i].xyz;
      float b = dot(offset, ray), discriminant = b * b - dot(offset, offset) + balls[i].w * balls[i].w;
      if (discriminant < 0.0) continue;
      float root = sqrt(discriminant), t = -b - root > 0.001 ? -b - root : -b + root;
      if (t > 0.001 && t < hit.t) hit = Hit(t, (offset + ray * t) / balls[i].w, materials[i].rgb, int(materials[i].a));
    }
    return hit.t < 60.0;
  }

  vec3 follow(vec3 from, vec3 ray) {
    vec3 carried = vec3(1.0);
    for (int bounce = 0; bounce < 5; bounce++) {
      Hit hit;
      if (!trace(from, ray, hit)) return carried * mix(vec3(0.9), vec3(0.3, 0.5, 0.9), max(ray.y, 0.0));
      from += ray * hit.t;
      switch (hit.kind) {
        case LAMP:
          return carried * hit.color * 3.0;
        case METAL:
          ray = normalize(reflect(ray, hit.normal) + 0.1 * randomDirection());
          break;
        case GLASS: {
          bool inside = dot(ray, hit.normal) > 0.0;
          vec3 n = inside ? -hit.normal : hit.normal, bent = refract(ray, n, inside ? 1.5 : 1.0 / 1.5);
          float mirrored = 0.04 + 0.96 * pow(max(1.0 + dot(ray, n), 0.0), 5.0);
          ray = bent == vec3(0.0) || random() < mirrored ? reflect(ray, n) : bent;
          break;
        }
        case TILES:
          hit.color *= 0.4 + 0.6 * mod(floor(from.x) + floor(from.z), 2.0);
          ray = normalize(hit.normal + randomDirection());
          break;
        default:
          ray = normalize(hit.normal + randomDirection());
      }
      carried *= hit.color;
    }
    return vec3(0.0);
  }

  void main() {
    state = uint(gl_FragCoord.x) * 7919u ^ uint(gl_FragCoord.y) * 15485863u;
    vec3 eye = vec3(0.0, 3.0, 5.5), ray = cameraRay(eye, vec3(0.0, 0.2, 0.0), 1.8), sum = vec3(0.0);
    for (int i = 0; i < 3; i++) sum += follow(eye, ray);
    result = vec4(sqrt(sum / 3.0), 1.0);
  }`,
  prepare(gl, uniform) {
    const random = seededRandom(22);
    const [balls, materials]: number[][] = [[], []];
    for (let ball = 0; ball < BALLS; ball++) {
      const [radius, out] = [0.4 + 0.25 * random(), 0.85 * Math.sqrt(ball + 0.3)];
      balls.push(out * Math.cos(2.4 * ball), radius, out * Math.sin(2.4 * ball), radius);
      materials.push(0.4 + 0.6 * random(), 0.4 + 0.6 * random(), 0.4 + 0.6 * random(), ball % 4);
    }
    gl.uniform4fv(uniform('balls[0]'), balls);
    gl.uniform4fv(uniform('materials[0]'), materials);
  },
});
