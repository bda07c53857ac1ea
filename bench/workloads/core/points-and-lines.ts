// Workloads of many small points and thin lines.
import {
  blendOver,
  clearAndDraw,
  seededRandom,
  setAttributes,
  useShaders,
  VERTEX_COLOR_SHADERS,
  type Workload,
} from '../../workload.ts';

export const sprites: Workload = {
  name: 'sprites',
  description: '60,000 soft round point sprites of 4 to 16 pixels, alpha-blended',
  setUp(gl) {
    const count = 60_000;
    const random = seededRandom(7);
    const vertices: number[] = [];
    for (let sprite = 0; sprite < count; sprite++) {
      vertices.push(random() * 2 - 1, random() * 2 - 1, 4 + random() * 12, random(), random(), random());
    }
    useShaders(
      gl,
      `layout(location = 0) in vec2 position;
      layout(location = 1) in float size;
      layout(location = 2) in vec3 color;
      out vec3 tint;
      void main() {
        tint = color;
        gl_PointSize = size;
        gl_Position = vec4(position, 0.0, 1.0);
      }`,
      `in vec3 tint;
      out vec4 result;
      void main() {
        vec2 fromCentre = gl_PointCoord * 2.0 - 1.0;
        result = vec4(tint, max(1.0 - dot(fromCentre, fromCentre), 0.0));
      }`,
    );
    setAttributes(gl, vertices, [2, 1, 3]);
    blendOver(gl);
    return clearAndDraw(gl, gl.POINTS, count);
  },
};

export const lines: Workload = {
  name: 'lines',
  description: '30,000 shaded lines, up to 100 pixels along each axis, with a depth test',
  setUp(gl) {
    const count = 30_000;
    const random = seededRandom(8);
    const signed = (): number => random() * 2 - 1;
    const vertices: number[] = [];
    for (let line = 0; line < count; line++) {
      const [x, y] = [signed(), signed()];
      vertices.push(x, y, signed(), random(), random(), random());
      vertices.push(x + signed() * 0.195, y + signed() * 0.195, signed(), random(), random(), random());
    }
    useShaders(gl, ...VERTEX_COLOR_SHADERS);
    setAttributes(gl, vertices, [3, 3]);
    gl.enable(gl.DEPTH_TEST);
    return clearAndDraw(gl, gl.LINES, count * 2);
  },
};
