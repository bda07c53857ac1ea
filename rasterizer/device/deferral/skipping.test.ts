// What the deferring device leaves undone and what it must do, by counting the work that really ran.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { coverViewport, pixels, POSITION, raises, upload, use } from '../../webgl/fixtures/helpers.mjs';
import { deferring, destroy, deviceOf, workOf } from './fixtures/contexts.mjs';

const SIDE = 8;
const AREA = SIDE * SIDE;
const FRAMES = 50;
const MIB = 2 ** 20;
const SOLID = 'uniform float red; void main() { color = vec4(red / 255., 0, 0, 1); }';
const COPY = 'uniform sampler2D image; void main() { color = texelFetch(image, ivec2(gl_FragCoord), 0); }';

let gl;
test.before.each(() => {
  gl = deferring(SIDE, SIDE, { antialias: false });
  coverViewport(gl);
});
test.after.each(() => destroy(gl));

function createTarget(side = SIDE, levels = 1) {
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, levels, gl.RGBA8, side, side);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  return { texture, framebuffer };
}

function drawInto(target, program, source = null) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, target?.framebuffer ?? null);
  gl.bindTexture(gl.TEXTURE_2D, source?.texture ?? null);
  gl.useProgram(program);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
}

function setUniform(program, name, value, method = 'uniform1f') {
  gl.useProgram(program);
  gl[method](gl.getUniformLocation(program, name), value);
}

function frames(draw, count = FRAMES) {
  for (let frame = 1; frame <= count; frame++) {
    gl.canvas.present();
    draw(frame);
  }
}

test('of frames that pass through a cleared target and its mipmaps, only the last is shaded', () => {
  const [solid, copy] = [use(gl, POSITION, SOLID), use(gl, POSITION, COPY)];
  const target = createTarget(SIDE, 4);
  frames((frame) => {
    setUniform(solid, 'red', frame);
    gl.bindFramebuffer(gl.FRAMEBUFFER, target.framebuffer);
    gl.clear(gl.COLOR_BUFFER_BIT);
    drawInto(target, solid);
    gl.bindTexture(gl.TEXTURE_2D, target.texture);
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.clear(gl.COLOR_BUFFER_BIT);
    drawInto(null, copy, target);
    gl.deleteSync(gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0));
    gl.finish();
  });
  assert.is(workOf(gl).verticesShaded, 0);
  assert.equal(pixels(gl), [FRAMES, 0, 0, 255]);
  assert.equal([workOf(gl).verticesShaded, workOf(gl).fragmentsShaded], [6, 2 * AREA]);
});

test('changing a buffer or a texture does not run the draws that read it', () => {
  const copy = use(gl, POSITION, COPY);
  const source = createTarget();
  const write = (x, red) =>
    gl.texSubImage2D(gl.TEXTURE_2D, 0, x, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(red, 0, 0, 9));
  frames((frame) => {
    write(0, frame);
    gl.bufferSubData(gl.ARRAY_BUFFER, 8, Float32Array.of(3));
    drawInto(null, copy, source);
    write(0, 200);
    gl.bufferSubData(gl.ARRAY_BUFFER, 8, Float32Array.of(-1));
  });
  assert.is(workOf(gl).fragmentsShaded, 0);
  assert.equal(pixels(gl), [FRAMES, 0, 0, 9]);
  assert.is(workOf(gl).fragmentsShaded, AREA);
  gl.bindFramebuffer(gl.FRAMEBUFFER, source.framebuffer);
  assert.equal(pixels(gl), [200, 0, 0, 9]);
});

for (const [name, mode, corners, passes] of [
  ['a triangle', 'TRIANGLES', [-1, -1, 3, -1, -1, 3], 1],
  ['a strip', 'TRIANGLE_STRIP', [-1, -1, 1, -1, -1, 1, 1, 1], 1],
  ['two triangles of opposite windings', 'TRIANGLES', [-1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1, 1], 1],
  // The first draw finds nothing to replace, so its rectangle is not looked for.
  ['a quad that misses a row', 'TRIANGLE_STRIP', [-1, -1, 1, -1, -1, 0.75, 1, 0.75], 2 * (7 / 8)],
  // One pixel's centre lies above the slanted edge.
  ['a quad that misses a corner', 'TRIANGLE_STRIP', [-1, -1, 1, -1, -1, 1, 1, 0.86], FRAMES * (63 / 64)],
]) {
  test(`${name} drawn over a target that is never cleared is shaded for ${passes} targets' worth`, () => {
    const solid = use(gl, POSITION, SOLID);
    gl.bufferData(gl.ARRAY_BUFFER, Float32Array.from(corners), gl.STATIC_DRAW);
    createTarget();
    frames((frame) => {
      setUniform(solid, 'red', frame);
      gl.drawArrays(gl[mode], 0, corners.length / 2);
    });
    assert.equal(pixels(gl), [FRAMES, 0, 0, 255]);
    assert.is(workOf(gl).fragmentsShaded, passes * AREA);
  });
}

test('an opaque quad replaces an earlier one only if it holds all of it', () => {
  const solid = use(gl, POSITION, SOLID);
  const drawIn = (red, ...viewport) => {
    setUniform(solid, 'red', red);
    gl.viewport(...viewport);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  };
  for (const [x, y, width, height] of [
    [1, 2, 5, 4],
    [2, 1, 4, 5],
    [2, 2, 5, 4],
    [2, 2, 4, 5],
    [2, 2, 4, 4],
  ]) {
    createTarget();
    const before = workOf(gl).fragmentsShaded;
    drawIn(1, 0, 0, 1, 1);
    drawIn(2, x, y, width, height);
    drawIn(3, 2, 2, 4, 4);
    const left = pixels(gl, 0, 0, SIDE, SIDE).filter((byte) => byte === 2).length;
    assert.is(left, width * height - 16);
    assert.is(workOf(gl).fragmentsShaded - before, 1 + (left > 0 ? width * height : 0) + 16);
  }
});

test('a read or a query in each frame runs only what it needs', () => {
  const solid = use(gl, POSITION, SOLID);
  const [picking, query] = [createTarget(2), gl.createQuery()];
  frames((frame) => {
    setUniform(solid, 'red', frame);
    drawInto(null, solid);
    gl.beginQuery(gl.ANY_SAMPLES_PASSED, query);
    drawInto(picking, solid);
    gl.endQuery(gl.ANY_SAMPLES_PASSED);
    drawInto(picking, solid);
    assert.equal([pixels(gl)[0], gl.getQueryParameter(query, gl.QUERY_RESULT)], [frame, 1]);
  });
  assert.is(workOf(gl).fragmentsShaded, FRAMES * 2 * 4);
});

test('a copy into a texture waits too', () => {
  const solid = use(gl, POSITION, SOLID);
  const target = createTarget();
  frames((frame) => {
    setUniform(solid, 'red', frame);
    drawInto(null, solid);
    gl.bindTexture(gl.TEXTURE_2D, target.texture);
    gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, SIDE, SIDE);
  });
  gl.bindFramebuffer(gl.FRAMEBUFFER, target.framebuffer);
  assert.equal([pixels(gl)[0], workOf(gl).fragmentsShaded], [FRAMES, AREA]);
});

test('the statistics count every draw since the extension was enabled, and none before', () => {
  const solid = use(gl, POSITION, SOLID);
  frames(() => drawInto(null, solid));
  const statistics = gl.getExtension('EXACT_pipeline_statistics');
  drawInto(null, solid);
  frames(() => drawInto(null, solid));
  assert.is(statistics.getStatistics().fragmentsShaded, (FRAMES + 1) * AREA);
});

test('feedback between two targets runs in pieces, in bounded memory', () => {
  // Each draw keeps 4,000 words of uniforms, in 8 bytes each.
  const program = use(
    gl,
    POSITION,
    `uniform sampler2D image; uniform vec4 unused[1000];
    void main() {
      ivec2 sum = ivec2(texelFetch(image, ivec2(0), 0) * 255. + .5) + ivec2(1, 0);
      color = vec4(sum.x & 255, sum.y + (sum.x >> 8), 0, 0) / 255. + unused[int(gl_FragCoord.x)];
    }`,
  );
  const targets = [createTarget(1), createTarget(1)];
  const count = 4000;
  let most = 0;
  frames((frame) => {
    drawInto(targets[frame % 2], program, targets[1 - (frame % 2)]);
    most = Math.max(most, deviceOf(gl).log.entries.length);
  }, count);
  assert.ok(most * 32_000 < 100 * MIB, `${most} commands waited`);
  assert.equal(pixels(gl), [count & 255, count >> 8, 0, 0]);
});

test('a new size in each frame uses the memory of the old one again', () => {
  const solid = use(gl, POSITION, SOLID);
  frames((frame) => {
    gl.canvas.width = gl.canvas.height = 1000 + (frame % 2);
    drawInto(null, solid);
  });
  assert.ok(deviceOf(gl).queue.heap.u8.length <= 128 * MIB);
  assert.equal(
    [pixels(gl), pixels(gl, 500, 500)],
    [
      [0, 0, 0, 255],
      [0, 0, 0, 0],
    ],
  );
  assert.is(workOf(gl).fragmentsShaded, AREA);
});

test('a deleted texture that a waiting draw reads gives way when memory is short', () => {
  const copy = use(gl, POSITION, COPY);
  gl.filler = upload(gl, gl.COPY_WRITE_BUFFER, 1920 * MIB);
  const source = createTarget(3000);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(1, 2, 3, 4));
  drawInto(null, copy, source);
  gl.deleteFramebuffer(source.framebuffer);
  gl.deleteTexture(source.texture);
  raises(gl, 'NO_ERROR', () => upload(gl, gl.COPY_READ_BUFFER, 40 * MIB));
  assert.equal(pixels(gl), [1, 2, 3, 4]);
});

test('a dropped texture is collected, and a waiting draw still reads it', () => {
  const copy = use(gl, POSITION, COPY);
  gl.filler = upload(gl, gl.COPY_WRITE_BUFFER, 1920 * MIB);
  (() => {
    const source = createTarget(3000);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(1, 2, 3, 4));
    drawInto(null, copy, source);
    gl.bindTexture(gl.TEXTURE_2D, null);
  })();
  raises(gl, 'NO_ERROR', () => upload(gl, gl.COPY_READ_BUFFER, 40 * MIB));
  assert.equal(pixels(gl), [1, 2, 3, 4]);
});

const inLoop = (header, body = '') =>
  `uniform int count; void main() { color = vec4(0); ${header} { color.r += gl_FragCoord.x; ${body} } }`;

for (const [header, body] of [
  ['for (int i = 0; i < 100; i++)'],
  ['for (int i = 100; i >= 0; i -= 2)'],
  ['for (uint i = 0u; i <= 99u; i++)'],
  ['for (float x = -4.; x <= 4.; x += .125)'],
  ['for (int i = -count; i <= count; i++)'],
  ['for (int i = 0; i < min(int(gl_FragCoord.x), 64); i++)'],
  ['for (int i = 0; i < 50; i++) for (int j = i; j < 2 * i; j++)'],
  ['for (int i = 0; i < 1000000000; i++)', 'if (i >= count) break;'],
  [
    'for (int i = 0; i < 200; i++)',
    'if (color.r > 9.) { if (color.g > 1.) break; color.g += .3; continue; } color.b++;',
  ],
]) {
  test(`draws with ${header} ${body ?? ''} are skipped`, () => {
    const program = use(gl, POSITION, inLoop(header, body));
    setUniform(program, 'count', 40, 'uniform1i');
    frames(() => drawInto(null, program), 3);
    assert.is(workOf(gl).fragmentsShaded, 0);
  });
}

for (const [header, count] of [
  ['while (count > 0)', 1],
  ['for (int i = 0; i < count; i++)', 1 << 23],
  ['for (int i = 0; i < 100; i += count)', 0],
  ['for (int i = 0; i < 100; i += count)', -1],
  ['for (int i = 0; i != 101; i += count)', 2],
  ['for (int i = 2147483000; i <= count; i += 100)', 2 ** 31 - 1],
  ['for (float x = 1e8; x < 1e8 + 64.; x += float(count))', 1],
  ['for (uint i = 99u; i >= uint(count); i--)', 0],
  ['for (int i = 0; i < count; i++) for (int j = 0; j < i; j++)', 4000],
  ['for (int i = 0, n = count; i < n; i++, n++)', 1],
  ['for (int i = 0; i < 100 || count > 0; i++)', 1],
]) {
  test(`${header} with a count of ${count} loses the context, though nothing reads the frame`, () => {
    const program = use(gl, POSITION, inLoop(header));
    gl.viewport(0, 0, 1, 1);
    setUniform(program, 'count', count, 'uniform1i');
    drawInto(null, program);
    gl.canvas.present();
    gl.finish();
    assert.ok(gl.isContextLost());
  });
}

test('a loop that was bounded is looked at again when its uniform changes', () => {
  const program = use(gl, POSITION, inLoop('for (int i = 0; i < count; i++)'));
  for (const count of [5, 1 << 23]) {
    setUniform(program, 'count', count, 'uniform1i');
    drawInto(null, program);
    gl.canvas.present();
    gl.finish();
    assert.is(gl.isContextLost(), count > 5);
  }
});

test.run();
