// The smallest scene: one triangle, in nothing but WebGL.

export const size = [256, 256];

const VERTEX = `#version 300 es
layout(location = 0) in vec2 position;
layout(location = 1) in vec3 color;
out vec3 vColor;
void main() {
  gl_Position = vec4(position, 0.0, 1.0);
  vColor = color;
}`;

const FRAGMENT = `#version 300 es
precision highp float;
in vec3 vColor;
out vec4 color;
void main() {
  color = vec4(vColor, 1.0);
}`;

/** x and y, then red, green and blue. */
const VERTICES = [
  [-0.8, -0.7, 1, 0.2, 0.2],
  [0.8, -0.7, 0.2, 1, 0.4],
  [0, 0.8, 0.2, 0.4, 1],
];

export default function draw(gl: WebGL2RenderingContext): void {
  const program = gl.createProgram();
  for (const [stage, source] of [
    [gl.VERTEX_SHADER, VERTEX],
    [gl.FRAGMENT_SHADER, FRAGMENT],
  ] as const) {
    const shader = gl.createShader(stage)!;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);

  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(VERTICES.flat()), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 20, 0);
  gl.vertexAttribPointer(1, 3, gl.FLOAT, false, 20, 8);
  gl.enableVertexAttribArray(0);
  gl.enableVertexAttribArray(1);

  gl.clearColor(0.08, 0.09, 0.12, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
}
