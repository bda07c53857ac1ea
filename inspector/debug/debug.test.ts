// Every expected value here is worked out by hand. Pixel 2,5 of 8x8 has its centre at (2.5, 5.5).
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../rasterizer/index.ts';
import { sceneFrom } from '../../scene/loading/load.ts';
import { record } from '../../scene/recording/record.ts';
import * as outcomes from '../fixtures/outcomes.mjs';
import { cover, covered, drawInto, texture } from '../fixtures/scenes.mjs';
import { debug, explain, formatExplanation, formatRun } from '../index.ts';
import { nonFinitePicture, variablePicture } from './debug.ts';

const pixel = [2, 5];
const runOf = (body, uniforms, setUp) => debug(covered(body, uniforms, setUp), { pixel });
const stepsOf = ({ steps }) => steps.map(({ line, name, value }) => [line, name, value]);
const ofKind = ({ events }, kind) => events.filter((event) => event.kind === kind);
const recordingOf = async (scene) => (await record(await sceneFrom(scene, 'scene'), createContext)).recording;
const failure = (promise) =>
  promise.then(
    () => 'no error',
    ({ message }) => message,
  );

test('every assignment is a step, with its line, in the order of execution', async () => {
  const run = await runOf(
    `uniform float gain;
    void main() {
      float x = gl_FragCoord.x * gain;
      int n = int(x) % 3;
      bool isWide = x > 4.0;
      vec3 v = vec3(x, n, 1);
      v.yz *= 2.0;
      n++;
      float unused = x + 1.0;
      uint big = 4000000000u;
      mat2 m = mat2(1, 2, 3, 4) * x;
      color = vec4(v / 8.0, 1);
    }`,
    { gain: 2 },
  );
  assert.equal(stepsOf(run), [
    [4, 'x', 5],
    [5, 'n', 2],
    [6, 'isWide', true],
    [7, 'v', [5, 2, 1]],
    [8, 'v', [5, 4, 2]],
    [9, 'n', 3],
    [10, 'unused', 6],
    [11, 'big', 4e9],
    [12, 'm', [5, 10, 15, 20]],
    [13, 'color', [0.625, 0.5, 0.25, 1]],
  ]);
  assert.equal([run.firstNonFinite, run.firstUndefined, run.cut, run.outcome], [null, null, null, 'written']);
});

test("loops, branches and calls go this pixel's way, whatever its neighbours do", async () => {
  const run = await runOf(`float total = 0.0;
    float twice(float a, out int sign) { sign = -1; total += a; return 2.0 * a; }
    void main() {
      float w[3]; int s;
      for (int i = 0; i < int(gl_FragCoord.x); i++) {
        if (i == 0) continue;
        w[i] = twice(float(i) + 0.5, s);
      }
      switch (int(gl_FragCoord.y)) { case 4: s = 4; break; case 5: s = 5; break; }
      color = vec4(total > 1.0 ? w[1] : 0.0);
    }`);
  assert.equal(stepsOf(run), [
    [2, 'total', 0],
    [6, 'i', 0],
    [6, 'i', 1],
    [3, 'sign', -1],
    [3, 'total', 1.5],
    [8, 's', -1],
    [8, 'w[1]', 3],
    [6, 'i', 2],
    [10, 's', 5],
    [11, 'color', [3, 3, 3, 3]],
  ]);
  assert.equal(
    ofKind(run, 'branch').map(({ keyword, value }) => `${keyword} ${value}`),
    ['loop true', 'if true', 'loop true', 'if false', 'loop false', 'switch 5', '? true'],
  );
  assert.equal(
    ofKind(run, 'jump').map(({ keyword }) => keyword),
    ['continue', 'break'],
  );
  assert.equal(
    ofKind(run, 'call').map((call) => [call.line, call.name, call.arguments]),
    [[8, 'twice', { a: 1.5 }]],
  );
  assert.equal(
    ofKind(run, 'return').map(({ value, depth }) => [value, depth]),
    [[3, 1]],
  );
});

test('a loop that is unrolled, or whose result is not used, still has its steps', async () => {
  const run = await runOf(
    'void main() { float sum = 0.0; for (int i = 1; i <= 3; i++) sum += float(i); color = vec4(1); }',
  );
  assert.equal(
    run.steps.filter(({ name }) => name === 'sum').map(({ value }) => value),
    [0, 1, 3, 6],
  );
});

test('lines count in the source as it was given, whatever #line, CRLF and macros do', async () => {
  const run = await runOf(
    '\r\n#define SET(v) \\\r\n  v = 1.0\r\n#line 500\r\nvoid main() {\r\n  float a; SET(a);\r\n  color = vec4(__LINE__);\r\n}',
  );
  assert.equal(stepsOf(run), [
    [7, 'a', 1],
    [8, 'color', [502, 502, 502, 502]],
  ]);
});

test('a derivative has the values of its quad, and is undefined where the quad has split', async () => {
  const run = await runOf(`void main() {
    float d = dFdx(gl_FragCoord.x * gl_FragCoord.x);
    if (gl_FragCoord.x < 3.0) d += dFdy(uv.y);
    color = vec4(d);
  }`);
  const [whole, split] = ofKind(run, 'derivative');
  assert.equal([whole.quad, whole.value, whole.undefined], [[6.25, 12.25, 6.25, 12.25], 6, undefined]);
  assert.equal([run.firstUndefined.line, split.line], [4, 4]);
});

test('the first NaN is named, even if the colour hides it', async () => {
  const run = await runOf(`void main() {
    float facing = gl_FragCoord.x / 4.0 - 1.0;
    float glow = clamp(pow(facing, 2.5), 0.0, 1.0);
    float later = 1.0 / (facing - facing);
    color = vec4(glow, 0, 0, 1);
  }`);
  assert.equal([run.firstNonFinite.line, run.firstUndefined.line, run.outputs.color], [4, 4, [0, 0, 0, 1]]);
  assert.match(formatRun(run), 'pow(-0.375, 2.5) gives NaN');
});

test('an infinity that a uniform brings hides no NaN', async () => {
  const body =
    'uniform float range, x;\nvoid main() {\nfloat far = range;\ncolor = vec4(min(far, 1.0), sqrt(x), 0, 1);\n}';
  assert.is((await runOf(body, { range: Infinity, x: 1 })).firstNonFinite, null);
  assert.is((await runOf(body, { range: Infinity, x: -1 })).firstNonFinite.line, 5);
  assert.is((await runOf(body.replace('1.0', 'far'), { range: Infinity, x: 1 })).firstNonFinite.line, 4);
});

test('each kind of undefined result is found, and none where the operands are in range', async () => {
  const uses = [
    'sqrt(x)',
    'log(x)',
    'inversesqrt(x)',
    'asin(x - 0.5)',
    'smoothstep(0.0, x, 0.5)',
    'clamp(0.5, 0.0, x)',
    'float(uint(x))',
    'float(7 % int(x))',
    'vec2(1)[int(x)]',
  ];
  for (const use of uses) {
    for (const x of [-1, 1]) {
      const run = await runOf(`uniform float x;\nvoid main() { color = vec4(${use}); }`, { x });
      assert.equal(run.firstUndefined?.line, x < 0 ? 3 : undefined, `${use} at ${x}`);
    }
  }
});

test('a NaN in a varying is followed into the vertex shader', async () => {
  const vertex = `#version 300 es
    uniform vec2 direction; out vec2 uv;
    void main() {
      uv = normalize(direction);
      gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
    }`;
  const run = await debug(
    { size: [8, 8], draw: (gl) => cover(gl, 'void main() { color = uv.xyxy; }', {}, vertex) },
    { pixel },
  );
  assert.equal([run.vertexRun.vertex, run.vertexRun.firstNonFinite.line], [0, 4]);
  assert.match(formatRun(run), 'normalize((0, 0)) gives (NaN, NaN)');
});

test('a vertex has its own run', async () => {
  const run = await debug(outcomes, { draw: 6, vertex: 1 });
  assert.equal(run.inputs, { position: [1, -1, 0.5, 1] });
  assert.equal(stepsOf(run), [
    [6, 'gl_Position', [1, -1, 0.5, 1]],
    [7, 'gl_PointSize', 8],
    [8, 'place', [1, -1]],
    [9, 'id', 1],
  ]);
  assert.match(await failure(debug(outcomes, { draw: 6, vertex: 3 })), 'Draw 6 has no vertex 3');
});

test('by default it is the draw that wrote the pixel, and any other fragment can be asked for', async () => {
  const at = [2, 2];
  assert.equal((await debug(outcomes, { pixel: at })).draw, 0);
  const others = [];
  for (const draw of [2, 3, 4, 5, 6]) others.push(await debug(outcomes, { pixel: at, draw }));
  assert.equal(
    others.map(({ outcome }) => outcome),
    ['culled', 'scissored', 'discarded', 'stencil-failed', 'depth-failed'],
  );
  assert.equal([others[2].events.at(-1).keyword, others[2].steps], ['discard', []]);
  assert.equal(stepsOf(others[4]), [[10, 'color', [1, 1, 0, 1]]]);
  assert.match(await failure(debug(outcomes, { pixel: [7, 7] })), 'No draw has a fragment at pixel 7,7');
  assert.match(await failure(debug(outcomes, { pixel: at, draw: 7 })), 'has 7 draws, and no draw 7');
  assert.match(await failure(debug(outcomes, { pixel: [8, 0] })), 'outside the drawing buffer');
  assert.is((await runOf('void main() { if (uv.x < 0.5) discard; color = vec4(1); }')).outcome, 'discarded');
});

test('the replay of a culled fragment leaves nothing behind for the next context', async () => {
  // The table that decodes sRGB lies at the start of the heap, and a heap serves one context after another.
  const decodes = covered('uniform sampler2D map; void main() { color = texture(map, uv); }', {}, (gl) => {
    texture(gl, 1);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(0, 8, 20, 255));
  });
  const decoded = async () => (await debug(decodes, { pixel })).outputs.color;
  const before = await decoded();
  const culled = covered(
    'void main() { mat4 m = mat4(uv, uv, vec4(7), vec4(8), vec4(9)); color = m[1]; }',
    {},
    (gl) => {
      gl.enable(gl.CULL_FACE);
      gl.cullFace(gl.FRONT);
    },
  );
  assert.is((await debug(culled, { pixel, draw: 0 })).outcome, 'culled');
  assert.equal(await decoded(), before);
});

test('a loop of a million steps is cut with a message, and a NaN at its end is still found', async () => {
  const run = await runOf(
    `uniform float count;
    void main() {
      float sum = 0.0;
      for (float i = 0.0; i < count; i++) sum += 1.0;
      color = vec4(sum, sqrt(-sum), 0, 1);
    }`,
    { count: 1e6 },
  );
  assert.match(run.cut, /^The run is cut: of its 3,000,00\d events, 20,00\d are listed/);
  assert.equal([run.outputs.color[0], run.firstNonFinite.line], [1e6, 6]);
});

const LOOK_UP = 'uniform sampler2D map;\nvoid main() { color = texture(map, uv); }';

test('a lookup has its texels and their weights', async () => {
  // uv is (0.3125, 0.6875), which is 1.25, 2.75 in texels: 3/4 of the way from centre 0.5, and 1/4 from 2.5.
  const [lookup] = ofKind(
    await runOf(LOOK_UP, {}, (gl) => texture(gl, 4, (x, y) => [255 * (x & 1), 255 * (y & 1), 0, 255], gl.LINEAR)),
    'lookup',
  );
  assert.equal([lookup.sampler, lookup.coordinates, lookup.lambda], ['map', [0.3125, 0.6875], null]);
  assert.equal(
    lookup.texels.map(({ x, y, weight, value }) => [x, y, weight, value[0], value[1]]),
    [
      [0, 2, 3 / 16, 0, 0],
      [1, 2, 9 / 16, 1, 0],
      [0, 3, 1 / 16, 0, 1],
      [1, 3, 3 / 16, 1, 1],
    ],
  );
});

test('a lookup between two levels has the texels of both', async () => {
  const setUp = (gl) => {
    texture(gl, 32, (x) => [8 * x, 0, 0, 255], gl.NEAREST_MIPMAP_LINEAR);
    gl.generateMipmap(gl.TEXTURE_2D);
  };
  // Four texels to a pixel are level 2, and the bias adds a quarter.
  const [lookup] = ofKind(await runOf(LOOK_UP.replace('uv)', 'uv, 0.25)'), {}, setUp), 'lookup');
  assert.equal([lookup.lambda, lookup.arguments], [2.25, [0.25]]);
  assert.equal(
    lookup.texels.map(({ level, x, y, weight }) => [level, x, y, weight]),
    [
      [2, 2, 5, 0.75],
      [3, 1, 2, 0.25],
    ],
  );
});

test('an incomplete texture is named with its reason', async () => {
  const scene = covered(LOOK_UP, {}, (gl) => texture(gl, 4, () => [9, 9, 9, 9], gl.LINEAR_MIPMAP_LINEAR));
  const reason =
    'The texture of map is incomplete, so it reads as black: its filter LINEAR_MIPMAP_LINEAR needs mipmaps, and level 1 is missing';
  assert.match(formatRun(await debug(scene, { pixel })), reason);
  assert.match(formatExplanation(await explain(scene, pixel)), reason);
  assert.match(formatRun(await runOf(LOOK_UP)), 'no texture is bound to TEXTURE_2D of unit 0');
});

test('a variable becomes a picture, and so do NaNs', async () => {
  const recording = await recordingOf(
    covered(`void main() {
      float x = floor(gl_FragCoord.x);
      if (x >= 4.0) {
        x = sqrt(6.0 - x);
      }
      color = vec4(x > 0.0);
    }`),
  );
  const reds = ({ picture }) => [...picture.data.subarray(0, 32)].filter((_, at) => at % 4 === 0);
  assert.equal(reds(variablePicture(recording, {}, 'x', 3)), [0, 36, 73, 109, 146, 182, 219, 255]);
  const inner = variablePicture(recording, {}, 'x', 5, [0, 2]);
  assert.equal([reds(inner), inner.pixels, inner.nonFinite], [[18, 18, 18, 18, 180, 128, 0, 255], 32, 8]);
  assert.equal(nonFinitePicture(recording, {}).lines, [{ draw: 0, line: 5, pixels: 8, pixel: [7, 0] }]);
  assert.throws(() => variablePicture(recording, {}, 'y', 3), /no variable y at line 3/);
  assert.throws(() => variablePicture(recording, {}, 'x', 99), /No statement .* at line 99/);
});

/** One framebuffer gets two textures in turn. The first pass has a NaN, the second mirrors it, and the third is a blit. */
const passes = {
  size: [8, 8],
  draw(gl) {
    const [first, second, framebuffer] = [texture(gl, 8), texture(gl, 8), gl.createFramebuffer()];
    drawInto(gl, first, () => cover(gl, 'void main() {\ncolor = vec4(sqrt(uv.x - 1.0), 1, 0, 1); }'), framebuffer);
    drawInto(gl, second, () => cover(gl, LOOK_UP.replace('uv)', '1.0 - uv)')), framebuffer);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    gl.blitFramebuffer(0, 0, 4, 4, 0, 0, 8, 8, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  },
};

test('the trail goes through blits and lookups to the pass that has the fault', async () => {
  const explanation = await explain(passes, pixel);
  assert.equal(
    explanation.trail.map(({ link, pixel: at, writer }) => [link?.kind, at, writer.draw ?? writer.kind]),
    [
      [undefined, [2, 5], 'blit'],
      ['copy', [1, 2], 1],
      ['lookup', [6, 5], 0],
    ],
  );
  assert.match(
    formatExplanation(explanation),
    /debug --draw 0 --pixel 6,5\)\n +The first NaN or infinity is at line 3/,
  );
  const run = await debug(passes, { pixel });
  assert.equal([run.draw, run.pixel], [1, [1, 2]]);
});

test('a history is that of an image, not of the framebuffer that held it', async () => {
  const { trail } = await explain(passes, pixel);
  const writers = async (where) => (await explain(passes, pixel, where)).events.map(({ type, draw }) => draw ?? type);
  assert.equal(await writers({ framebuffer: 1 }), [1]);
  assert.equal(await writers({ image: trail[2].image.number }), [0]);
  assert.equal(await writers({ image: trail[1].image.number, before: trail[1].writer.call }), []);
  assert.match(await failure(explain(passes, pixel, { image: 9 })), 'uses no image 9');
});

test('uploads, copies and mipmaps are events, and lead on', async () => {
  const scene = covered('uniform sampler2D map;\nvoid main() { color = textureLod(map, uv, 1.0); }', {}, (gl) => {
    cover(gl, 'void main() { color = vec4(0, 1, 0, 1); }');
    texture(gl, 8, () => [255, 0, 0, 255], gl.NEAREST_MIPMAP_NEAREST);
    gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 2, 4, 0, 1, 2, 2);
    gl.generateMipmap(gl.TEXTURE_2D);
  });
  const { trail } = await explain(scene, pixel);
  assert.equal(
    trail.map(({ pixel: at, writer }) => [at, writer.kind]),
    [
      [[2, 5], 'draw'],
      [[1, 2], 'mipmap'],
      [[3, 5], 'copy'],
      [[1, 2], 'draw'],
    ],
  );
  const { events } = await explain(scene, [3, 5], { image: trail[2].image.number });
  assert.equal(
    events.map(({ type, colors }) => [type, colors[0].after]),
    [
      ['upload', [255, 0, 0, 255]],
      ['copy', [0, 255, 0, 255]],
    ],
  );
});

test('a draw with no samples names the likely state', async () => {
  const empty = async (draw) => (await explain({ size: [8, 8], draw }, pixel)).draws[0].empty;
  const placed = (position) => `#version 300 es
    uniform mat4 view; out vec2 uv;
    void main() { uv = vec2(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1); gl_Position = ${position}; }`;
  const white = 'void main() { color = vec4(1); }';
  assert.match(
    await empty((gl) => cover(gl, white, {}, placed('vec4(uv, 0, 0)'))),
    /w is 0[^,]*, which leaves it no place in the window$/,
  );
  assert.match(
    await empty((gl) => cover(gl, white, {}, placed('view * vec4(uv, 0, 1)'))),
    'the uniform view is all zeros',
  );
  assert.match(
    await empty((gl) => (gl.enable(gl.CULL_FACE), cover(gl, white, {}, placed('vec4(uv.yx, 0, 1)')))),
    'winding is likely',
  );
  const cutOut = 'uniform sampler2D mask; void main() { if (texture(mask, uv).r < 0.5) discard; color = vec4(1); }';
  assert.match(
    await empty((gl) => (texture(gl, 2, () => [255, 0, 0, 0], gl.LINEAR_MIPMAP_LINEAR), cover(gl, cutOut))),
    /discarded .*, and the texture of mask is incomplete/,
  );
});

test.run();
