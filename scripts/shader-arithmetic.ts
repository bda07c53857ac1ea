// Compares the float bits of random shaders on our compiler and on headless-gl, or records the reference's results for
// the tests of rasterizer/compiler.
import { writeFileSync } from 'node:fs';
import { program as command } from 'commander';
import { CASES, INPUTS } from '../rasterizer/compiler/fixtures/arithmetic-cases.ts';
import { randomShader } from '../rasterizer/compiler/fixtures/random-shader.ts';
import { fingerprint, fragmentSource, run, VERTEX } from '../rasterizer/compiler/fixtures/run.ts';
import { ensureDisplay } from '../reference/display.ts';
import { createReferenceContext } from '../reference/headless-gl/context.ts';

const { record, count, seed } = command
  .option('--record', "store the reference's results for the tests")
  .option('--count <number>', 'random shaders to compare', Number, 1000)
  .option('--seed <number>', 'of the first', Number, 1)
  .parse()
  .opts<{ record?: true; count: number; seed: number }>();

await ensureDisplay();
const width = INPUTS.length;
const gl = createReferenceContext(width, 1, { createWebGL2Context: true }) as WebGL2RenderingContext;
gl.getExtension('EXT_color_buffer_float');
const target = gl.createTexture();
gl.bindTexture(gl.TEXTURE_2D, target);
gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA32F, width, 1);
gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target, 0);
gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
gl.bufferData(gl.ARRAY_BUFFER, Float32Array.from(INPUTS.flat()), gl.STATIC_DRAW);
for (const location of [0, 1, 2]) {
  gl.enableVertexAttribArray(location);
  gl.vertexAttribPointer(location, 4, gl.FLOAT, false, 48, 16 * location);
}

/** Each row of inputs is one point, on a pixel of its own. */
function onReference(code: string): number[] {
  const vertex = VERTEX.replace('vec4(0,', `vec4((float(gl_VertexID) + 0.5) / ${width / 2}.0 - 1.0,`);
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragmentSource(code)],
  ] as const) {
    const shader = gl.createShader(type) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.drawArrays(gl.POINTS, 0, width);
  const results = new Float32Array(4 * width);
  gl.readPixels(0, 0, width, 1, gl.RGBA, gl.FLOAT, results);
  gl.deleteProgram(program);
  if (gl.getError() !== gl.NO_ERROR) throw new Error(`The reference could not run this:\n${code}`);
  return [...results];
}

if (record) {
  const results = Object.fromEntries(CASES.map((code) => [code, fingerprint([onReference(code)])]));
  const file = new URL('../rasterizer/compiler/fixtures/reference-results.json', import.meta.url);
  writeFileSync(file, `${JSON.stringify(results, null, 2)}\n`);
} else {
  let equal = 0;
  for (let current = seed; current < seed + count; current++) {
    const code = randomShader(current);
    const [ours, reference] = [run(code, INPUTS).floats.flat(), onReference(code)];
    const at = ours.findIndex((value, i) => !Object.is(value + 0, reference[i] + 0));
    if (at < 0) equal++;
    else console.log(`// Seed ${current}, ${'xyzw'[at % 4]}: ours ${ours[at]}, reference ${reference[at]}\n${code}\n`);
  }
  console.log(`${equal} of ${count} shaders give the same bits`);
}
