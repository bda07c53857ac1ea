import { test } from 'uvu';
import * as assert from 'uvu/assert';
import createContext from '../../rasterizer/index.ts';
import { link } from '../../reference/fixtures/rectangles.mjs';
import { openReference } from '../../reference/open.ts';
import { group } from '../suites/catalogue/case.ts';
import { fuzzScene } from '../suites/fuzz/index.ts';
import { bindImage, bindTarget } from '../suites/kit/images.ts';
import { multisampled } from '../suites/kit/multisample.ts';
import { changed, editingShaders } from '../suites/mutation/subjects.ts';
import { validate } from '../validate/validate.ts';

const reference = await openReference({ processes: 1 });
test.after(() => reference.close());

const sceneOf = (paint) => group('checker', { scene: { size: [16, 16], paint } })[0];
const judge = async (scene, options = {}) => (await validate(scene, reference, options)).comparison;

const changing = (method: string, change: (args, gl) => unknown[], name?: string) => ({
  createContext: changed(createContext, { [method]: change }, name),
});
const editing = (from: string, to: string) => ({ createContext: changed(createContext, editingShaders(from, to)) });

const TRIANGLE = '1.3,1.2,0.2,1 14.6,2.1,0.5,3 6.2,14.7,0.7,2';
const layers = sceneOf(({ draw, fill }) => {
  fill({ color: [0.2, 0.4, 0.6, 1], depth: 'LESS' }, 0.5);
  draw('TRIANGLES', TRIANGLE, {
    depth: 'LESS',
    polygonOffset: [1, 0],
    stencil: { reference: 5, pass: 'REPLACE' },
    blend: { color: ['CONSTANT_COLOR', 'ONE'] },
    blendColor: [0.5, 0.5, 0.5, 0.5],
  });
});

test("Mesa's lost pixel is allowed by its rule in a random scene, and wrong when strict", async () => {
  const { verdict, rules, cause } = await judge(fuzzScene(5897));
  // A later Mesa draws the pixel.
  if (verdict === 'exact') return assert.not.match(reference.driver, 'LLVM 15.0.6');
  assert.equal(
    [verdict, rules.map(({ name, section }) => [name, section]), cause.draw, cause.fault],
    ['allowed', [['steep-line-first-pixel', 'OpenGL ES 3.0, section 3.5.1']], 0, 'coverage'],
  );
  assert.is((await judge(fuzzScene(5897), { strict: true, findCause: false })).verdict, 'wrong');
});

test('fewer subpixel bits are allowed to another implementation, but exact-gl must have those that it claims', async () => {
  const scene = sceneOf(({ draw }) => draw('TRIANGLES', '0.52,1 14.52,0.3 0.52,15', { color: [1, 1, 1, 1] }));
  const coarse = (name?: string) => ({
    findCause: false,
    createContext: (width, height, options) =>
      changing('flush', (args) => args, name).createContext(width, height, { ...options, rules: { subpixelBits: 4 } }),
  });
  const other = await judge(scene, coarse('another'));
  assert.equal([other.verdict, other.rule], ['allowed', 'triangle-edges']);
  const own = await judge(scene, coarse());
  assert.equal([own.verdict, own.violations[0].side, own.violations[0].draw], ['wrong', 'ours', 0]);
});

test('a fault in any stage is wrong, and is put down to its draw and its stage', async () => {
  const faults = [
    [
      'coverage',
      changing('drawArrays', ([mode, first, count], gl) => [mode === gl.TRIANGLES ? gl.LINE_LOOP : mode, first, count]),
    ],
    ['depth', changing('polygonOffset', ([, units]) => [0, units])],
    ['stencil', changing('stencilFuncSeparate', ([face, test, value, mask]) => [face, test, value + 1, mask])],
    ['color', changing('blendColor', (color) => color.map((channel) => channel * 0.9))],
  ];
  for (const [fault, options] of faults) {
    const { verdict, cause, violations, unjudged } = await judge(layers, options);
    assert.equal([verdict, cause.draw, cause.fault], ['wrong', 1, fault]);
    assert.is(unjudged, undefined);
    assert.ok(
      violations.some(({ side }) => side === 'ours'),
      fault,
    );
  }
});

test('a shader that is a little off is wrong, unless the tolerance covers it', async () => {
  const scene = sceneOf(({ draw }) => draw('TRIANGLES', TRIANGLE, { fragment: 'color.r *= 0.5;' }));
  const darker = { ...editing('color.r *= 0.5', 'color.r *= 0.48'), findCause: false };
  assert.is((await judge(scene, { ...darker, tolerance: 2 })).verdict, 'wrong');
  const { verdict, rule, tolerance } = await judge(scene, { ...darker, tolerance: 5 });
  assert.equal([verdict, rule, tolerance], ['allowed', 'tolerance', 5]);
});

test('a vertex that is off by less than a subpixel is still wrong', async () => {
  const scene = sceneOf(({ draw }) => draw('TRIANGLES', TRIANGLE, { depth: 'LESS' }));
  const { verdict, violations } = await judge(
    scene,
    editing('gl_Position = position', 'gl_Position = position + 0.0002'),
  );
  assert.equal([verdict, violations[0].side, violations[0].draw], ['wrong', 'ours', 0]);
});

test('a scene that the checker cannot follow is undecided, and it says why', async () => {
  const scene = sceneOf(({ gl, draw }) => {
    draw('TRIANGLES', TRIANGLE, { depth: 'LESS' });
    bindImage(gl, { size: [1, 1] });
    gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.LUMINANCE, 0, 0, 1, 1, 0);
  });
  const { verdict, unjudged } = await judge(scene, {
    rules: { subpixelBits: 4 },
    ...editing('color = vColor', 'color = vColor + 0.001'),
  });
  assert.is(verdict, 'undecided');
  assert.match(unjudged, 'copies into luminance or alpha');
});

const faultsIn = ({ verdict, violations = [] }) => [
  verdict,
  ...new Set(violations.map(({ side, fault }) => `${side} ${fault}`)),
];
const quickly = (options) => ({ ...options, findCause: false });

test('a lookup is held to the texels, the filter and the level that the scene asked for', async () => {
  const scene = sceneOf(({ gl, fill }) => {
    bindImage(gl, { size: [16, 16], mipmap: 'noise', set: { MIN_FILTER: 'LINEAR_MIPMAP_LINEAR', MIN_LOD: 0.25 } });
    fill({ fragment: 'color = texture(image, vUv * 1.3);' });
  });
  const setting = (name: string, value: (gl) => number) =>
    quickly(
      changing('texParameterf', ([target, key, given], gl) => [target, key, key === gl[name] ? value(gl) : given]),
    );
  assert.equal(
    faultsIn(
      await judge(
        scene,
        setting('TEXTURE_MIN_LOD', () => 0.42),
      ),
    ),
    ['allowed'],
  );
  assert.equal(
    faultsIn(
      await judge(
        scene,
        setting('TEXTURE_MIN_LOD', () => 0.7),
      ),
    ),
    ['wrong', 'ours color'],
  );
  const nearest = setting('TEXTURE_MIN_FILTER', (gl) => gl.NEAREST_MIPMAP_LINEAR);
  assert.equal(faultsIn(await judge(scene, nearest)), ['wrong', 'ours color']);
});

// A flat texture is measured as fractions and looked up as bytes. For this cube map it is the other way round.
for (const [kind, place, set] of [
  ['2D', 'vUv', {}],
  ['Cube', 'vec3(vUv - 0.5, 1)', { MIN_FILTER: 'LINEAR' }],
]) {
  test(`a 5-bit texel of a ${kind} texture may be its exact fraction or its byte`, async () => {
    const scene = sceneOf(({ gl, fill }) => {
      bindImage(gl, { kind, size: [4, 4], format: 'RGB565', set });
      fill({ sampler: `sampler${kind}`, fragment: `color = vec4(texture(image, ${place}).rgb, 0.5);` });
    });
    // Only frames that differ are judged.
    assert.equal(faultsIn(await judge(scene, quickly(editing('rgb, 0.5)', 'rgb, 0.499995)')))), ['allowed']);
  });
}

test('an upload that is one step off in one texel is wrong', async () => {
  const scene = sceneOf(({ gl, fill }) => {
    bindImage(gl, { size: [3, 2] });
    fill({ fragment: 'color = texture(image, vUv);' });
  });
  const flipped = changing('texImage2D', (args) =>
    args[3] === 3 ? args.with(8, args[8].with(5, args[8][5] ^ 1)) : args,
  );
  assert.equal(faultsIn(await judge(scene, quickly(flipped))), ['wrong', 'ours upload']);
});

test('a blit is followed, and one that is a pixel off is wrong', async () => {
  const scene = sceneOf(({ gl }) => {
    bindTarget(gl, bindImage(gl, { size: [7, 5] }));
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
    gl.blitFramebuffer(0, 0, 7, 5, 1, 1, 15, 14, gl.COLOR_BUFFER_BIT, gl.LINEAR);
  });
  assert.equal(faultsIn(await judge(scene, { audit: true })), ['exact']);
  const wider = changing('blitFramebuffer', (args) => args.with(6, 16));
  assert.equal(faultsIn(await judge(scene, quickly(wider))), ['wrong', 'ours color']);
});

test('another implementation may have its samples anywhere in the pixel, but not beyond it', async () => {
  const scene = sceneOf(multisampled(({ draw }) => draw('TRIANGLES', TRIANGLE, { color: [1, 1, 1, 1] })));
  const moved = (pixels: number, name?: string) =>
    quickly(
      changing(
        'shaderSource',
        ([shader, text]) => [
          shader,
          text.replace('gl_Position = position', `$& + vec4(${pixels / 8} * position.w, 0, 0, 0)`),
        ],
        name,
      ),
    );
  const { verdict, rules } = await judge(scene, moved(0.1, 'another'));
  assert.equal([verdict, rules.map(({ name }) => name).includes('multisampling')], ['allowed', true]);
  assert.equal(faultsIn(await judge(scene, moved(0.1))).slice(0, 2), ['wrong', 'ours color']);
  assert.equal(faultsIn(await judge(scene, moved(0.9, 'another'))).slice(0, 2), ['wrong', 'ours color']);
});

test("Mesa 22's samples outside the scissor box skip a scene, but do not excuse a fault of ours", async () => {
  const scene = sceneOf(multisampled(({ fill }) => fill({ color: [1, 1, 1, 1], scissor: [4, 5, 6, 7] })));
  const { verdict, reason } = await judge(scene, { findCause: false });
  if (reference.driver.includes('LLVM 15.')) assert.equal([verdict, /scissor box/.test(reason)], ['skipped', true]);
  else assert.is(verdict, 'exact');
  const lines = sceneOf(
    multisampled(({ draw }) =>
      draw('LINES', '1,2 14,13', { color: [1, 1, 1, 1], lineWidth: 6, scissor: [4, 5, 6, 7] }),
    ),
  );
  // Mesa 26 still does it to lines.
  const ofLines = await judge(lines, { findCause: false });
  assert.ok(
    ofLines.verdict === 'exact' || (ofLines.verdict === 'skipped' && /scissor box/.test(ofLines.reason)),
    ofLines.reason,
  );
  const wider = changing('scissor', ([x, y, width, height]) => [x, y, width + 1, height]);
  assert.is((await judge(scene, quickly(wider))).verdict, 'wrong');
});

for (const [how, side] of [
  ['in a small picture', 16],
  ['in a large one', 1024],
]) {
  test(`an sRGB target may be one level off, but not two, ${how}`, async () => {
    const paint = ({ gl, fill }) => {
      const texture = bindImage(gl, { format: 'SRGB8_ALPHA8', size: [16, 16] });
      bindTarget(gl, texture);
      gl.clearColor(0.8, 0, 0, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      fill({ fragment: 'color = texelFetch(image, ivec2(0), 0);' });
    };
    const [scene] = group('checker', { scene: { size: [side, side], paint } });
    // 0.8 is encoded as 231.1, and a level there is 0.0079.
    const brighter = (levels: number) =>
      quickly(changing('clearColor', ([red, ...rest]) => [red && red + levels * 0.0079, ...rest]));
    const { verdict, rule } = await judge(scene, brighter(1));
    assert.equal([verdict, rule], ['allowed', 'render-target-rounding']);
    const further = await judge(scene, brighter(2));
    assert.equal(faultsIn(further), ['wrong', 'ours color']);
    // The picture is drawn from the reference's texels, and so is not counted again.
    assert.equal(
      further.drawDifferences.map(({ image, pixels }) => [image, pixels]),
      [['texture 1', 256]],
    );
  });
}

test('a shader is followed through comments, continued lines, prototypes and the branches of an #if', async () => {
  const vertex = `attribute vec4 position; varying vec2 place; // varying vec2 absent;
    void main() { place = position.xy; gl_Position = position; }`;
  const fragment = `precision highp float; uniform sampler2D texture;
    vec4 texelFetch(sampler2D image, vec2 at);
    #ifdef GL_ES
    vec4 texelFetch(sampler2D image, vec2 at) {
    #else
    vec4 texelFetch(sampler2D image, vec3 at) {
    #endif
      return texture2D(image, /* ), */ at);
    }
    vary\\
ing vec2 place;
    void main() { gl_FragColor = texelFetch(texture, place) + vec4(place, 0, 0); }`;
  const scene = sceneOf(({ gl }) => {
    bindImage(gl, { size: [4, 4] });
    link(gl, vertex, fragment.replaceAll('\n', '\r\n'));
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 3, -1, -1, 3), gl.STATIC_DRAW);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  });
  const brighter = (by: number) => quickly(editing('place, 0, 0)', `place, ${by}, 0)`));
  assert.equal(faultsIn(await judge(scene, { ...brighter(0.01), tolerance: 4 })), ['allowed']);
  assert.equal(faultsIn(await judge(scene, brighter(0.01))), ['wrong', 'ours color']);
});

test('the draw at fault is named, though a later one blends over it', async () => {
  const scene = sceneOf(({ fill }) => {
    for (const fragment of ['color.r = 0.1;', 'color.g = 0.7;', 'color.b = 0.2;', 'color.r = 0.3;']) {
      fill({ color: [0.1, 0.1, 0.1, 0.2], blend: { color: ['SRC_ALPHA', 'ONE'] }, fragment });
    }
  });
  const { verdict, violations, cause } = await judge(scene, editing('g = 0.7', 'g = 0.8'));
  assert.equal([verdict, violations[0].side, violations[0].draw, cause.draw], ['wrong', 'ours', 1, 1]);
});

test('a crack between two triangles is wrong in any implementation', async () => {
  const scene = sceneOf(({ draw }) => draw('TRIANGLES', '0,0 16,0 0,16 16,0 16,16 0,16', { color: [1, 1, 1, 1] }));
  const moved = (by) => editingShaders('vUv = uv;', `gl_Position.xy += ${by};`);
  const judgeOther = (changes) => judge(scene, quickly({ createContext: changed(createContext, changes, 'another') }));
  assert.equal(faultsIn(await judgeOther(moved('(gl_VertexID < 3 ? -1e-3 : 1e-3)'))).slice(0, 2), [
    'wrong',
    'ours color',
  ]);
  assert.is((await judgeOther(moved('-1e-3'))).verdict, 'exact');
});

test('a triangle that is hidden at the position 0 excuses nothing', async () => {
  const vertex = 'if (gl_VertexID >= 3) gl_Position = vec4(0);';
  const scene = sceneOf(({ draw }) =>
    draw('TRIANGLES', `${TRIANGLE} ${TRIANGLE}`, { color: [0, 0.5, 0, 1], vertex, fragment: 'color.r = 0.2;' }),
  );
  const other = quickly({ createContext: changed(createContext, editingShaders('r = 0.2', 'r = 0.4'), 'another') });
  assert.equal(faultsIn(await judge(scene, other)), ['wrong', 'ours color']);
});

test('a hash of sin may be anything, and the result names its line', async () => {
  const fragment = 'float s = sin(gl_FragCoord.x + 17.0 * gl_FragCoord.y);\ncolor.r = fract(s * 43758.5);';
  const scene = sceneOf(({ fill }) => fill({ color: [0, 0.5, 0, 1], fragment }));
  const other = (from, to) => quickly({ createContext: changed(createContext, editingShaders(from, to), 'another') });
  const { verdict, tooWide } = await judge(scene, other('s * 4', '(s + 1e-4) * 4'));
  assert.equal(
    [verdict, tooWide.map(({ draw, stage, line }) => [draw, stage, line])],
    ['allowed', [[0, 'fragment', 9]]],
  );
  assert.ok(tooWide[0].pixels > 200);
  // The other channels are still held to their bounds.
  assert.equal(faultsIn(await judge(scene, other('color.r =', 'color.rg = vec2(1) *'))), ['wrong', 'ours color']);
});

test('a fault that the calls for reading a texture would undo is still wrong', async () => {
  const scene = sceneOf(({ gl, draw }) => {
    bindImage(gl, { size: [4, 4] });
    draw('TRIANGLES', TRIANGLE, { fragment: 'color *= texture(image, vec2(0.3));' });
  });
  const narrow = (...options) => {
    const gl = createContext(...options);
    gl.viewport(0, 0, 14, 16);
    return gl;
  };
  assert.is((await judge(scene, quickly({ createContext: narrow }))).verdict, 'wrong');
});

test.run();
