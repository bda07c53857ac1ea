// Workloads with few vertices, bound by the work for each fragment.
import {
  blendOver,
  clearAndDraw,
  seededRandom,
  setAttributes,
  SIZE,
  SQUARE,
  TEXTURE_SHADER,
  useShaders,
  VERTEX_COLOR_SHADERS,
  type Workload,
} from '../../workload.ts';

export const overdraw: Workload = {
  name: 'overdraw',
  description: '32 tilted full-screen layers in random order, with a depth test',
  setUp(gl) {
    const layers = 32;
    const random = seededRandom(1);
    const vertices: number[] = [];
    for (let layer = 0; layer < layers; layer++) {
      const [depth, tiltX, tiltY] = [random() * 0.4 - 0.2, random() * 0.7 - 0.35, random() * 0.7 - 0.35];
      const [red, green, blue] = [random(), random(), random()];
      for (const [x, y] of SQUARE) {
        vertices.push(x, y, depth + x * tiltX + y * tiltY, red * (0.7 + 0.3 * x), green * (0.7 + 0.3 * y), blue);
      }
    }
    useShaders(gl, ...VERTEX_COLOR_SHADERS);
    setAttributes(gl, vertices, [3, 3]);
    gl.enable(gl.DEPTH_TEST);
    return clearAndDraw(gl, gl.TRIANGLES, layers * SQUARE.length);
  },
};

export const textures: Workload = {
  name: 'textures',
  description: '16 full-screen layers of a turned, bilinear 256x256 texture, alpha-blended',
  setUp(gl) {
    const [layers, side] = [16, 256];
    const random = seededRandom(2);
    const texels = new Uint8Array(side * side * 4);
    for (let y = 0; y < side; y++) {
      for (let x = 0; x < side; x++) {
        const alpha = ((x >> 5) + (y >> 5)) % 2 === 0 ? 20 : 150;
        texels.set([x, y, random() * 256, alpha], (y * side + x) * 4);
      }
    }
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.LINEAR);

    const vertices: number[] = [];
    for (let layer = 0; layer < layers; layer++) {
      const [along, across, shift] = [0.3 + random() * 2, random() * 2 - 1, random()];
      for (const [x, y] of SQUARE) vertices.push(x, y, x * along - y * across + shift, x * across + y * along);
    }
    useShaders(
      gl,
      `layout(location = 0) in vec2 position;
      layout(location = 1) in vec2 coordinate;
      out vec2 uv;
      void main() {
        uv = coordinate;
        gl_Position = vec4(position, 0.0, 1.0);
      }`,
      TEXTURE_SHADER,
    );
    setAttributes(gl, vertices, [2, 2]);
    blendOver(gl);
    return clearAndDraw(gl, gl.TRIANGLES, layers * SQUARE.length);
  },
};

const RAY_MARCHER = `
uniform vec2 resolution;
uniform vec3 light;
out vec4 result;

float blend(float a, float b, float radius) {
  float share = clamp(0.5 + 0.5 * (b - a) / radius, 0.0, 1.0);
  return mix(b, a, share) - radius * share * (1.0 - share);
}

float distanceToScene(vec3 p) {
  float ball = length(p - vec3(-0.6, 0.1, 0.0)) - 0.7;
  float box = length(max(abs(p - vec3(0.7, -0.3, 0.2)) - 0.4, 0.0)) - 0.1;
  vec3 q = p - vec3(0.0, -0.6, 0.0);
  float ring = length(vec2(length(q.xz) - 1.5, q.y)) - 0.15;
  return min(min(blend(ball, box, 0.4), ring), p.y + 0.9);
}

vec3 normalAt(vec3 p) {
  vec2 e = vec2(0.01, 0.0);
  return normalize(vec3(
    distanceToScene(p + e.xyy) - distanceToScene(p - e.xyy),
    distanceToScene(p + e.yxy) - distanceToScene(p - e.yxy),
    distanceToScene(p + e.yyx) - distanceToScene(p - e.yyx)));
}

void main() {
  vec2 screen = (2.0 * gl_FragCoord.xy - resolution) / resolution.y;
  vec3 eye = vec3(0.0, 0.8, 3.6);
  vec3 ray = normalize(vec3(screen.x, screen.y - 0.5, -1.7));
  float travelled = 0.0;
  for (int i = 0; i < 48; i++) {
    float gap = distanceToScene(eye + ray * travelled);
    if (gap < 0.001 || travelled > 20.0) break;
    travelled += gap;
  }
  vec3 color = vec3(0.45, 0.6, 0.85) - 0.4 * ray.y;
  if (travelled < 20.0) {
    vec3 p = eye + ray * travelled;
    vec3 normal = normalAt(p);
    vec3 paint = 0.5 + 0.35 * sin(p * 2.0 + vec3(0.0, 2.0, 4.0));
    float shine = pow(max(dot(reflect(ray, normal), light), 0.0), 24.0);
    vec3 surface = paint * (0.15 + max(dot(normal, light), 0.0)) + 0.5 * shine;
    color = mix(color, surface, exp(-0.012 * travelled * travelled));
  }
  result = vec4(sqrt(color), 1.0);
}`;

export const raymarch: Workload = {
  name: 'raymarch',
  description: 'a full-screen shader that marches up to 48 steps through a distance field, and lights it',
  setUp(gl) {
    const uniform = useShaders(
      gl,
      `layout(location = 0) in vec2 position;
      void main() { gl_Position = vec4(position, 0.0, 1.0); }`,
      RAY_MARCHER,
    );
    setAttributes(gl, SQUARE.flat(), [2]);
    gl.uniform2f(uniform('resolution'), SIZE, SIZE);
    gl.uniform3f(uniform('light'), 0.48, 0.64, 0.6);
    return () => gl.drawArrays(gl.TRIANGLES, 0, SQUARE.length);
  },
};
