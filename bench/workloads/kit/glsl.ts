// GLSL functions that several workloads call.

/** Value noise in the plane, from 0 to 1, over a hash made with `sin`. */
export const NOISE_2D = `
float hash(vec2 p) { return fract(sin(dot(p, vec2(41.37, 289.13))) * 15731.743); }

float noise(vec2 p) {
  vec2 cell = floor(p), f = fract(p);
  f = f * f * (3.0 - 2.0 * f);
  return mix(
    mix(hash(cell), hash(cell + vec2(1.0, 0.0)), f.x),
    mix(hash(cell + vec2(0.0, 1.0)), hash(cell + 1.0), f.x), f.y);
}`;

/** Value noise in space, over a hash made with arithmetic alone. */
export const NOISE_3D = `
float hash(vec3 p) {
  p = fract(p * vec3(0.1379, 0.1733, 0.1571) + 0.23) * 19.0;
  return fract(p.x * p.y * p.z * (p.x + p.y + p.z));
}

float noise(vec3 p) {
  vec3 c = floor(p), f = smoothstep(0.0, 1.0, fract(p));
  vec2 o = vec2(0.0, 1.0);
  return mix(
    mix(mix(hash(c), hash(c + o.yxx), f.x), mix(hash(c + o.xyx), hash(c + o.yyx), f.x), f.y),
    mix(mix(hash(c + o.xxy), hash(c + o.yxy), f.x), mix(hash(c + o.xyy), hash(c + o.yyy), f.x), f.y), f.z);
}`;

/** The ray through this fragment. It needs `resolution`. */
export const CAMERA_RAY = `
vec3 cameraRay(vec3 eye, vec3 target, float focalLength) {
  vec3 forward = normalize(target - eye);
  vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
  vec2 screen = (2.0 * gl_FragCoord.xy - resolution) / resolution.y;
  return mat3(right, cross(right, forward), forward) * normalize(vec3(screen, focalLength));
}`;

/** The light that a metallic-roughness surface reflects from direction `l` to direction `v`. */
export const MICROFACETS = `
const float PI = 3.14159265;

vec3 reflected(vec3 n, vec3 v, vec3 l, vec3 albedo, float roughness, float metalness) {
  vec3 h = normalize(v + l);
  float nl = max(dot(n, l), 0.0), nv = max(dot(n, v), 0.001), nh = max(dot(n, h), 0.0);
  float a2 = pow(roughness, 4.0);
  float d = nh * nh * (a2 - 1.0) + 1.0;
  float distribution = a2 / (PI * d * d);
  float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
  float masking = nl / (nl * (1.0 - k) + k) * nv / (nv * (1.0 - k) + k);
  vec3 f0 = mix(vec3(0.04), albedo, metalness);
  vec3 fresnel = f0 + (1.0 - f0) * pow(clamp(1.0 - dot(h, v), 0.0, 1.0), 5.0);
  vec3 specular = distribution * masking * fresnel / (4.0 * nv * nl + 0.0001);
  return ((1.0 - fresnel) * (1.0 - metalness) * albedo / PI + specular) * nl;
}`;

export const TONE_MAP = `
vec4 toneMapped(vec3 color) { return vec4(pow(color / (color + 1.0), vec3(1.0 / 2.2)), 1.0); }`;
