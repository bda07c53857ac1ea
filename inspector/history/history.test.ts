import { test } from 'uvu';
import * as assert from 'uvu/assert';
import * as outcomes from '../fixtures/outcomes.mjs';
import { explain, formatExplanation } from '../index.ts';

const { corner, enabled, painter } = outcomes;
const near = (actual, expected, tolerance = 1e-6) =>
  assert.ok(
    [actual].flat().every((value, i) => Math.abs(value - [expected].flat()[i]) <= tolerance),
    `${actual} is not ${expected}`,
  );

const at = (pixel, draw, { framebuffer, ...surface } = {}) =>
  explain({ size: [8, 8], ...surface, draw: (gl) => draw(gl, painter(gl)) }, pixel, { framebuffer });
const only = async (...args) => {
  const { events } = await at(...args);
  assert.is(events.length, 1);
  return events[0];
};

const history = await explain(outcomes, [2, 2]);
const eventOf = (draw) => history.events.find((event) => event.draw === draw);

test('events come in order, and only those of primitives name a draw', () => {
  assert.equal(
    history.events.map((event) => ['draw' in event && event.draw, event.outcome]),
    [
      [false, 'written'],
      [0, 'written'],
      [1, 'clipped'],
      [2, 'culled'],
      [3, 'scissored'],
      [4, 'discarded'],
      [5, 'stencil-failed'],
      [6, 'depth-failed'],
    ],
  );
  assert.equal(history.events[0].colors[0], {
    location: 0,
    format: 'RGBA8',
    before: [0, 0, 0, 0],
    after: [0, 0, 255, 255],
  });
  assert.equal(history.color, [255, 0, 0, 255]);
});

test('written: every stage of the fragment is there', () => {
  const { vertices, facing, weights, varyings, z, testedDepth, depth, shader, colors } = eventOf(0);
  assert.equal(
    vertices.map(({ index, window }) => [index, ...window]),
    [
      [0, 0, 0, 0.5],
      [1, 8, 0, 0.5],
      [2, 0, 8, 0.5],
    ],
  );
  assert.equal(
    vertices.map(({ clip }) => clip),
    corner(),
  );
  assert.is(facing, 'front');
  assert.equal(weights, [3 / 8, 2.5 / 8, 2.5 / 8]);
  assert.equal(varyings, { place: [2.5 / 4 - 1, 2.5 / 4 - 1], id: [2] });
  assert.equal(z, { beforeOffset: 0.5, offset: 0, afterOffset: 0.5 });
  assert.is(testedDepth, 2 ** 23 / (2 ** 24 - 1));
  assert.equal(depth, { before: 1, after: testedDepth });
  assert.equal(shader, { ran: true, outputs: { color: [1, 0, 0, 1] }, discarded: false });
  assert.equal(
    [colors[0].before, colors[0].after],
    [
      [0, 0, 255, 255],
      [255, 0, 0, 255],
    ],
  );
});

test('what is dropped says why, and changes nothing', () => {
  assert.equal([eventOf(1).clippedBy, eventOf(1).vertices[0].window], [['near'], null]);
  assert.equal([eventOf(2).facing, eventOf(2).weights], ['back', [2.5 / 8, 2.5 / 8, 3 / 8]]);
  assert.equal([eventOf(4).shader.ran, eventOf(4).shader.discarded], [true, true]);
  assert.equal(eventOf(6).shader, { ran: false, outputs: { color: [1, 1, 0, 1] }, discarded: false });
  near(eventOf(6).testedDepth, 0.75);
  for (const { colors, depth } of history.events.slice(2)) {
    assert.equal(
      [colors[0].before, colors[0].after, depth.after],
      [history.color, history.color, eventOf(0).depth.after],
    );
  }
});

test('a primitive that would not have covered the pixel is not listed', async () => {
  assert.equal(
    (await explain(outcomes, [4, 4])).events.map(({ type }) => type),
    ['clear'],
  );
});

test('weights are those of the original vertices, corrected for perspective, when clipping has cut the triangle', async () => {
  const vertices = [
    [-1, -1, 0, 1],
    [4, -2, 1, 2],
    [-1, 3, -3, -0.5],
  ];
  const { outcome, weights, polygon, varyings } = await only([3, 2], (gl, paint) => paint(vertices));
  const mixed = [0, 1, 2, 3].map((axis) => vertices.reduce((sum, vertex, i) => sum + weights[i] * vertex[axis], 0));
  assert.is(outcome, 'written');
  assert.ok(polygon.length > 3);
  near(
    [4 * (mixed[0] / mixed[3] + 1), 4 * (mixed[1] / mixed[3] + 1), weights[0] + weights[1] + weights[2]],
    [3.5, 2.5, 1],
    1e-4,
  );
  near(varyings.place, mixed.slice(0, 2), 1e-5);
  assert.equal((await only([3, 7], (gl, paint) => paint(vertices))).clippedBy, ['near']);
});

test('the sides of the clip volume clip too: past the viewport, and a point by its centre', async () => {
  const beyond = await only([5, 1], (gl, paint) => {
    gl.viewport(0, 0, 4, 8);
    paint([
      [-1, -1, 0, 1],
      [5, -1, 0, 1],
      [-1, 1, 0, 1],
    ]);
  });
  assert.equal([beyond.outcome, beyond.clippedBy], ['clipped', ['right']]);
  const point = await only([1, 4], (gl, paint) =>
    paint([[-1.25, 0, 0, 1]], undefined, () => gl.drawArrays(gl.POINTS, 0, 1)),
  );
  assert.equal([point.kind, point.outcome, point.clippedBy], ['point', 'clipped', ['left']]);
});

test('polygon offset, blending and stencil operations show their before and after', async () => {
  const { events } = await at([1, 1], (gl, paint) => {
    paint(corner(), [1, 0, 0, 1]);
    for (const capability of [gl.POLYGON_OFFSET_FILL, gl.BLEND, gl.STENCIL_TEST]) gl.enable(capability);
    gl.polygonOffset(2, 0);
    gl.blendFunc(gl.ONE, gl.ONE);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.INCR);
    paint(corner().with(1, [1, -1, 1, 1]), [0, 0.2, 0, 0]);
  });
  const { z, colors, stencil } = events[1];
  assert.equal(z, { beforeOffset: 0.5 + 1.5 / 16, offset: 2 / 16, afterOffset: 0.5 + 3.5 / 16 });
  assert.equal(
    [colors[0].before, colors[0].after, stencil],
    [[255, 0, 0, 255], [255, 51, 0, 255], { before: 0, after: 1 }],
  );
});

test('instances and indices are named, through strips and restarts', async () => {
  const { events, draws } = await at([1, 1], (gl, paint) =>
    paint([...corner(), [1, 1, 0, 1]], undefined, () => {
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(1, 3, 2, 255, 3, 2, 1, 0), gl.STATIC_DRAW);
      gl.drawElementsInstanced(gl.TRIANGLE_STRIP, 8, gl.UNSIGNED_BYTE, 0, 2);
    }),
  );
  assert.equal(
    events.map((event) => [event.instance, event.primitive, event.vertices.map(({ index }) => index)]),
    [
      [0, 2, [1, 2, 0]],
      [1, 2, [1, 2, 0]],
    ],
  );
  const { vertices, verticesShaded, primitives } = draws[0].parts[0].funnel;
  assert.equal([vertices, verticesShaded, primitives], [18, 8, 6]);
});

function attach(gl, attachment, format, samples = 0) {
  const renderbuffer = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
  gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, 16, 16);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, renderbuffer);
}

test('with four samples each has its own outcome', async () => {
  const { events } = await at(
    [3, 4],
    (gl, paint) => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
      attach(gl, gl.COLOR_ATTACHMENT0, gl.RGBA8, 4);
      attach(gl, gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT16, 4);
      gl.enable(gl.DEPTH_TEST);
      paint(corner(), [1, 1, 1, 1]);
      paint(
        [
          [-1, -1, 0.5, 1],
          [3, -1, 0.5, 1],
          [-1, 3, 0.5, 1],
        ],
        [0, 0, 0, 1],
      );
    },
    { framebuffer: 1 },
  );
  // The edge x + y = 8 passes through the centre. Samples 0 and 2 are below it.
  assert.equal(
    events[0].samples.map(({ sample }) => sample),
    [0, 2],
  );
  assert.equal(
    events[1].samples.map(({ outcome }) => outcome),
    ['depth-failed', 'written', 'depth-failed', 'written'],
  );
  assert.equal([events[1].outcome, events[1].sample], ['written', 1]);
  assert.equal(
    events[1].samples.map(({ colors }) => colors[0].after[0]),
    [255, 0, 255, 0],
  );
});

function offscreen(gl) {
  const source = outcomes.FRAGMENT.replace(
    'out vec4 color;',
    'layout(location = 0) out vec4 color;\nlayout(location = 1) out ivec4 count;',
  ).replace('color =', 'count = ivec4(-7, id, 0, 0);\ncolor =');
  gl.getExtension('EXT_color_buffer_float');
  gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  attach(gl, gl.COLOR_ATTACHMENT0, gl.RGBA16F);
  attach(gl, gl.COLOR_ATTACHMENT1, gl.RG32I);
  gl.drawBuffers([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1]);
  painter(gl, source)(corner(), [2.5, 0, 1, 1]);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
  gl.blitFramebuffer(0, 0, 8, 8, 0, 0, 8, 8, gl.COLOR_BUFFER_BIT, gl.NEAREST);
}

test('a framebuffer object has a history of its own, in its own formats', async () => {
  const { colors, shader } = await only([1, 1], offscreen, { framebuffer: 2 });
  assert.equal(
    colors.map(({ format, after }) => [format, after]),
    [
      ['RGBA16F', [2.5, 0, 1, 1]],
      ['RG32I', [-7, 2, 0, 1]],
    ],
  );
  assert.equal(shader.outputs.count, [-7, 2, 0, 0]);
  const shown = await at([1, 1], offscreen);
  assert.equal(
    [shown.events.map(({ type }) => type), shown.color, shown.draws[0].framebuffer],
    [['blit'], [255, 0, 255, 255], 2],
  );
  assert.match(formatExplanation(shown), '--framebuffer 2): draw 0');
});

test('a shader that loops for ever only where it never ran loses nothing', async () => {
  const endless = outcomes.FRAGMENT.replace(
    'color =',
    'float sum = 0.0;\nwhile (tint.r > 1.5) sum += place.x;\ncolor = sum +',
  );
  const { events, color } = await at([1, 1], (gl) => {
    const paint = painter(gl, endless);
    enabled(gl, gl.CULL_FACE, () => paint(corner().reverse(), [2, 0, 0, 1]));
    paint(corner(), [0, 1, 0, 1]);
  });
  assert.equal(
    [events.map(({ outcome }) => outcome), events[0].shader, events[0].facing, color],
    [['culled', 'written'], null, 'back', [0, 255, 0, 255]],
  );
});

test('a draw that leaves no pixel says why', async () => {
  const reasons = history.draws.map(({ empty }) => empty);
  assert.equal([reasons[0], reasons[3]], [null, null]);
  assert.match(reasons[1], 'behind the near plane');
  assert.match(reasons[2], 'culled for facing back');
  // The triangle has 7 + 6 + ... + 1 samples: those on its right edge are not its own.
  assert.is(reasons[4], 'all 28 covered samples are discarded by the fragment shader');
  assert.match(reasons[5], 'all 28 covered samples are failing the stencil test');
  assert.match(reasons[6], 'all 28 covered samples are failing the depth test');

  const cases = {
    'the viewport is empty': (gl, paint) => (gl.viewport(0, 0, 0, 8), paint(corner())),
    'lies outside the framebuffer': (gl, paint) => (gl.viewport(8, 0, 8, 8), paint(corner())),
    'outside the scissor box': (gl, paint) => (
      gl.scissor(6, 6, 2, 2),
      gl.enable(gl.SCISSOR_TEST),
      paint(corner().with(2, [-1, 0, 0, 1]))
    ),
    'no whole triangle': (gl, paint) => paint(corner().slice(1)),
    'having no area': (gl, paint) => paint(corner().with(2, [0, -1, 0, 1])),
    'NaN or infinite': (gl, paint) => paint(corner(NaN)),
    'covering no sample': (gl, paint) => paint(corner().map(([x, y]) => [x / 16, y / 16, 0, 1])),
    '1 is beyond the far plane and 1 is culled': (gl, paint) => (
      gl.enable(gl.CULL_FACE),
      paint([...corner(2), ...corner().reverse()])
    ),
    'colour mask': (gl, paint) => (gl.colorMask(false, false, false, false), paint(corner())),
    RASTERIZER_DISCARD: (gl, paint) => (gl.enable(gl.RASTERIZER_DISCARD), paint(corner())),
    'no vertex': (gl, paint) => paint([]),
    'INVALID_OPERATION: element 5 of attribute 0': (gl, paint) =>
      paint(corner(), undefined, () => gl.drawArrays(gl.TRIANGLES, 0, 6)),
  };
  for (const [reason, draw] of Object.entries(cases)) assert.match((await at([0, 0], draw)).draws[0].empty, reason);
});

test('the text has each outcome with its reason, and ends in the colour', () => {
  const text = formatExplanation(history);
  assert.match(text, 'from the bottom left');
  assert.match(text, 'draw 2, triangle 0: culled: it faces back, and cullFace is BACK');
  assert.match(text, 'draw 5, triangle 0: stencil-failed: reference 3 EQUAL stored 0 is false');
  assert.match(text, /depth-failed: 0\.7\d+ LESS stored 0\.5\d+ is false/);
  assert.ok(text.endsWith('The pixel ends as (255, 0, 0, 255).'));
});

test('a pixel or a framebuffer that does not exist is refused', async () => {
  const refusal = (...args) => explain(outcomes, ...args).then(assert.unreachable, ({ message }) => message);
  assert.match(await refusal([8, 0]), 'outside the drawing buffer, which is 8x8');
  assert.match(await refusal([1.5, 0]), 'two whole numbers');
  assert.match(await refusal([-1, 0]), 'two whole numbers');
  assert.match(await refusal([1, 1], { framebuffer: 3 }), 'Use one of: 0.');
});

test.run();
