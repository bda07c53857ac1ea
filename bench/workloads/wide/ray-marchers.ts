// Ray marchers of four shapes, whose loops call transcendental functions or noise.
import type { Workload } from '../../workload.ts';
import { CAMERA_RAY, NOISE_2D, NOISE_3D } from '../kit/glsl.ts';
import { screenShader } from '../kit/screen.ts';

export const gyroid: Workload = screenShader({
  name: 'gyroid',
  description: 'marches through a twisted lattice of sines, with soft shadows and occlusion',
  size: 384,
  fragment: `${CAMERA_RAY}
  mat2 turn(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

  float map(vec3 p) {
    float floorGap = p.y + 1.5 + 0.05 * sin(3.0 * p.x + time) * sin(3.0 * p.z);
    p.xz *= turn(0.4 * p.y + 0.2 * time);
    float lattice = abs(dot(sin(p * 5.0), cos(p.zxy * 5.0))) / 8.0 - 0.03;
    return min(floorGap, max(length(p) - 1.3, lattice));
  }

  vec3 normalAt(vec3 p) {
    const vec2 k = vec2(1.0, -1.0) * 0.002;
    return normalize(k.xyy * map(p + k.xyy) + k.yyx * map(p + k.yyx) + k.yxy * map(p + k.yxy) + k.xxx * map(p + k.xxx));
  }

  float softShadow(vec3 p, vec3 light) {
    float lit = 1.0, t = 0.05;
    for (int i = 0; i < 20 && t < 4.0; i++) {
      float gap = map(p + light * t);
      lit = min(lit, 10.0 * gap / t);
      if (lit < 0.01) return 0.0;
      t += clamp(gap, 0.04, 0.4);
    }
    return lit;
  }

  float occlusion(vec3 p, vec3 n) {
    float sum = 0.0;
    for (float i = 1.0; i <= 4.0; i++) sum += (0.06 * i - map(p + n * 0.06 * i)) * exp2(-i);
    return clamp(1.0 - 7.0 * sum, 0.0, 1.0);
  }

  void main() {
    vec3 eye = vec3(3.2 * sin(0.3 * time), 1.2, 3.2 * cos(0.3 * time));
    vec3 ray = cameraRay(eye, vec3(0.0, -0.2, 0.0), 1.7);
    float t = 0.0;
    for (int i = 0; i < 80; i++) {
      float gap = map(eye + ray * t);
      if (abs(gap) < 0.001 * t || t > 14.0) break;
      t += gap;
    }
    vec3 color = vec3(0.5, 0.6, 0.8) - 0.5 * ray.y;
    if (t < 14.0) {
      vec3 p = eye + ray * t, n = normalAt(p), light = normalize(vec3(0.3, 0.8, 0.6));
      vec3 paint = 0.5 + 0.4 * cos(2.5 * length(p) + vec3(3.0, 4.0, 5.0));
      vec3 surface = paint * (max(dot(n, light), 0.0) * softShadow(p, light) + 0.3 * occlusion(p, n));
      color = mix(surface, color, 1.0 - exp(-0.001 * t * t * t));
    }
    result = vec4(pow(color, vec3(0.4545)), 1.0);
  }`,
});

export const terrain: Workload = screenShader({
  name: 'terrain',
  description: 'marches over mountains made of octaves of noise, with a hash that calls sin',
  size: 384,
  fragment: `${CAMERA_RAY}${NOISE_2D}
  float height(vec2 p, int octaves) {
    float sum = 0.0, weight = 1.6;
    p *= 0.35;
    for (int i = 0; i < octaves; i++) {
      sum += weight * noise(p);
      weight *= 0.45;
      p = mat2(1.7, 1.1, -1.1, 1.7) * p;
    }
    return sum;
  }

  float march(vec3 eye, vec3 ray) {
    float t = 0.2;
    for (int i = 0; i < 64; i++) {
      vec3 p = eye + ray * t;
      float gap = p.y - height(p.xz, 4);
      if (gap < 0.003 * t) return t;
      if (t > 30.0) break;
      t += 0.7 * gap;
    }
    return -1.0;
  }

  void main() {
    vec3 eye = vec3(1.0, 3.6, time), sun = normalize(vec3(-0.7, 0.4, 0.4));
    vec3 ray = cameraRay(eye, eye + vec3(0.2, -0.35, 1.0), 1.5);
    vec3 sky = vec3(0.55, 0.7, 0.9) - 0.6 * ray.y + vec3(1.0, 0.7, 0.3) * pow(max(dot(ray, sun), 0.0), 8.0);
    vec3 color = sky;
    float t = march(eye, ray);
    if (t > 0.0) {
      vec3 p = eye + ray * t;
      vec2 e = vec2(0.004 * t, 0.0);
      float here = height(p.xz, 7);
      vec3 n = normalize(vec3(here - height(p.xz + e.xy, 7), e.x, here - height(p.xz + e.yx, 7)));
      vec3 soil = mix(vec3(0.25, 0.18, 0.12), vec3(0.1, 0.25, 0.06), smoothstep(0.8, 0.95, n.y));
      soil = mix(soil, vec3(0.9), smoothstep(1.8, 2.0, p.y) * n.y);
      color = mix(sky, soil * (0.15 + 1.5 * max(dot(n, sun), 0.0)), exp(-t * vec3(0.02, 0.025, 0.035)));
    }
    result = vec4(sqrt(color), 1.0);
  }`,
});

export const clouds: Workload = screenShader({
  name: 'clouds',
  description: 'sums light through a volume of noise, with a second sample towards the sun where it is dense',
  size: 224,
  fragment: `${CAMERA_RAY}${NOISE_3D}
  float density(vec3 p) {
    vec3 q = p + vec3(0.3, 0.0, 0.1) * time;
    float f = 0.55 * noise(q) + 0.3 * noise(q * 2.03) + 0.15 * noise(q * 4.07);
    return clamp(3.5 * f - 1.7 - p.y, 0.0, 1.0);
  }

  void main() {
    vec3 eye = vec3(0.0, 1.3, -4.0), sun = normalize(vec3(0.6, 0.35, 0.7));
    vec3 ray = cameraRay(eye, vec3(0.0, 0.3, 0.0), 1.6);
    float phase = 0.6 + 0.3 / pow(1.25 - dot(ray, sun), 1.5) * 0.3;
    float through = 1.0, t = 0.5;
    vec3 gathered = vec3(0.0);
    for (int i = 0; i < 40; i++) {
      vec3 p = eye + ray * t;
      if (through < 0.02 || p.y > 2.0) break;
      float stride = max(0.1, 0.07 * t), here = density(p);
      if (here > 0.01) {
        float sunlight = exp(-3.0 * density(p + 0.35 * sun));
        float absorbed = 1.0 - exp(-4.0 * here * stride);
        gathered += through * absorbed * (vec3(0.3, 0.36, 0.48) + vec3(1.0, 0.8, 0.6) * sunlight * phase);
        through *= 1.0 - absorbed;
      }
      t += stride;
    }
    result = vec4(gathered + through * (vec3(0.45, 0.62, 0.88) - 0.4 * ray.y), 1.0);
  }`,
});

export const mandelbulb: Workload = screenShader({
  name: 'mandelbulb',
  description: 'marches to a fractal whose inner loop calls acos, atan, pow, sin and cos',
  size: 192,
  fragment: `${CAMERA_RAY}
  uniform float power;

  float map(vec3 p, out float trap) {
    vec3 z = p;
    float slope = 1.0, r = length(z);
    trap = r;
    for (int i = 0; i < 5; i++) {
      if (r > 2.0) break;
      float theta = acos(clamp(z.y / r, -1.0, 1.0)) * power, phi = atan(z.x, z.z) * power;
      slope = pow(r, power - 1.0) * power * slope + 1.0;
      z = pow(r, power) * vec3(sin(theta) * sin(phi), cos(theta), sin(theta) * cos(phi)) + p;
      r = length(z);
      trap = min(trap, r);
    }
    return 0.5 * log(r) * r / slope;
  }

  void main() {
    vec3 eye = 2.5 * vec3(sin(0.2 * time), 0.45, cos(0.2 * time));
    vec3 ray = cameraRay(eye, vec3(0.0), 2.0);
    vec3 color = vec3(0.03, 0.04, 0.08) * (1.5 - uv.y);
    float t = 1.0, trap, unused;
    for (int i = 0; i < 64 && t < 4.0; i++) {
      vec3 p = eye + ray * t;
      float gap = map(p, trap);
      if (gap < 0.002) {
        vec2 e = vec2(0.002, 0.0);
        vec3 n = normalize(vec3(map(p + e.xyy, unused), map(p + e.yxy, unused), map(p + e.yyx, unused)) - gap);
        vec3 paint = mix(vec3(0.7, 0.1, 0.05), vec3(0.95, 0.8, 0.4), smoothstep(0.6, 1.0, trap));
        color = paint * (0.2 + max(dot(n, vec3(0.3, 0.75, 0.6)), 0.0)) * (1.0 - float(i) / 64.0);
        break;
      }
      t += gap;
    }
    result = vec4(sqrt(color), 1.0);
  }`,
  prepare: (gl, uniform) => gl.uniform1f(uniform('power'), 8),
});
