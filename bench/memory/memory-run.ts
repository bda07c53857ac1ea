// A process that repeats one thing many times, and prints its resident megabytes after each hundredth of them.
import drawTriangle from '../../examples/triangle.ts';
import createContext, { createCanvas } from '../../rasterizer/index.ts';
import { closeContext } from '../../scene/scene.ts';
import { useShaders } from '../workload.ts';

const SIDE = 512;
const pixels = new Uint8Array(4 * SIDE * SIDE);
const finish = (gl: WebGL2RenderingContext): void => gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);

function drawnContext(): WebGL2RenderingContext {
  const gl = createContext(SIDE, SIDE, { createWebGL2Context: true })!;
  drawTriangle(gl);
  finish(gl);
  return gl;
}

/** Its source differs at each step, so no cache has it. */
function useFreshProgram(gl: WebGL2RenderingContext, step: number): void {
  useShaders(
    gl,
    'layout(location = 0) in vec4 position; void main() { gl_Position = position; }',
    `uniform sampler2D picture; out vec4 color; void main() { color = texture(picture, vec2(${step}.5)); }`,
  );
}

function resizing(): (step: number) => void {
  const canvas = createCanvas(SIDE, SIDE);
  const gl = canvas.getContext('webgl2', { antialias: false })!;
  drawTriangle(gl);
  return (step) => {
    [canvas.width, canvas.height] = [1 + ((step * 389) % 1024), 1 + ((step * 677) % 1024)];
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    finish(gl);
  };
}

function creatingAndDeleting(): (step: number) => void {
  const gl = drawnContext();
  gl.viewport(0, 0, 128, 128);
  return (step) => {
    useFreshProgram(gl, step);
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 256, 256);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.deleteTexture(texture);
    const program = gl.getParameter(gl.CURRENT_PROGRAM);
    for (const shader of gl.getAttachedShaders(program)!) gl.deleteShader(shader);
    gl.deleteProgram(program);
    gl.finish();
  };
}

/** Each frame fills, draws with and drops a 4 MB texture, buffer and renderbuffer, and a program that is its own. */
function dropping(): (step: number) => void {
  const gl = drawnContext();
  const side = 1024;
  const bytes = new Uint8Array(4 * side * side).fill(255);
  const corners = Float32Array.of(-1, -1, 3, -1, -1, 3);
  gl.viewport(0, 0, 128, 128);
  return (step) => {
    useFreshProgram(gl, step);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.bindVertexArray(gl.createVertexArray());
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, bytes, gl.STATIC_DRAW);
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, corners);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    gl.enableVertexAttribArray(0);
    const renderbuffer = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, side, side);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, renderbuffer);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    const error = gl.getError();
    if (error !== gl.NO_ERROR || pixels[0] !== 255) throw new Error(`Frame ${step} is wrong. getError gave ${error}.`);
  };
}

const RUNS: Record<string, [steps: number, start: () => (step: number) => unknown]> = {
  'destroyed contexts': [1000, () => () => closeContext(drawnContext())],
  'dropped contexts': [1000, () => drawnContext],
  resizes: [1000, resizing],
  'programs and textures': [10_000, creatingAndDeleting],
  'dropped objects': [5000, dropping],
};

if (process.argv.length < 3) console.log(JSON.stringify(Object.keys(RUNS)));
else {
  const [usualSteps, start] = RUNS[process.argv[2]];
  const steps = usualSteps * Number(process.argv[3]);
  const repeat = start();
  const megabytes = [];
  for (let step = 1; step <= steps; step++) {
    repeat(step);
    if (step % (steps / 100) === 0) megabytes.push(Math.round(process.memoryUsage.rss() / 0x100000));
  }
  console.log(JSON.stringify({ steps, megabytes }));
}
