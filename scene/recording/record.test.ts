import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { defineScene } from '../scene.ts';
import { formatRecording, parseRecording } from './format.ts';
import { record } from './record.ts';
import { replay } from './replay.ts';

const CONSTANTS = {
  NO_ERROR: 0,
  TRIANGLES: 4,
  INVALID_ENUM: 0x500,
  COLOR_BUFFER_BIT: 0x4000,
  DEPTH_BUFFER_BIT: 0x100,
  MAX_TEXTURE_SIZE: 0xd33,
  ALIASED_POINT_SIZE_RANGE: 0x846d,
  TEXTURE_2D: 0xde1,
  UNSIGNED_BYTE: 0x1401,
  RGBA: 0x1908,
  NEAREST: 0x2600,
  ARRAY_BUFFER: 0x8892,
  STATIC_DRAW: 0x88e4,
  LINK_STATUS: 0x8b82,
  ACTIVE_ATTRIBUTES: 0x8b89,
  ACTIVE_UNIFORM_BLOCKS: 0x8a36,
  INVALID_INDEX: 0xffffffff,
};
const LOGGED =
  `bindAttribLocation bindBuffer bufferData bufferSubData clear clearColor drawArrays linkProgram texImage2D
  uniformBlockBinding bindFramebuffer pixelStorei readPixels notWebGL`.split(/\s+/);

/** Logs its calls. `choice` is the location of its one attribute and the index of its uniform block. */
class WebGL2RenderingContext {
  log: unknown[][] = [];
  errors: number[] = [];
  canvas = { width: 2, height: 2, getContext: () => this };
  constructor(public choice = 0) {}
  get drawingBufferWidth() {
    return this.canvas.width;
  }
  get drawingBufferHeight() {
    return this.canvas.height;
  }
}
Object.assign(
  WebGL2RenderingContext.prototype,
  CONSTANTS,
  Object.fromEntries(
    LOGGED.map((name) => [
      name,
      function (...args: unknown[]) {
        this.log.push([name, ...args]);
      },
    ]),
  ),
  {
    createBuffer: () => ({}),
    createProgram: () => ({}),
    isProgram: () => true,
    isContextLost: () => false,
    finish() {},
    getProgramInfoLog: () => '',
    getProgramParameter: (_: unknown, name: number) =>
      name === CONSTANTS.LINK_STATUS ? true : name === CONSTANTS.ACTIVE_ATTRIBUTES ? 1 : 9,
    getActiveAttrib: () => ({ name: 'position' }),
    getActiveUniformBlockName: () => 'Lights',
    getContextAttributes: () => ({}),
    getSupportedExtensions: () => ['ANGLE_instanced_arrays', 'EXT_only_here'],
    getParameter: (name: number) => (name === CONSTANTS.MAX_TEXTURE_SIZE ? 4096 : Float32Array.of(1, 1024)),
    getAttribLocation() {
      return this.choice;
    },
    getUniformBlockIndex() {
      return this.choice;
    },
    getError() {
      return this.errors.shift() ?? 0;
    },
    enable() {
      this.errors.push(CONSTANTS.INVALID_ENUM);
    },
    getExtension(name: string) {
      if (!this.getSupportedExtensions().includes(name)) return null;
      return { drawArraysInstancedANGLE: (...args: unknown[]) => void this.log.push(['instanced', ...args]) };
    },
  },
);

const recordOn = (draw: (gl) => unknown, options = {}, choice = 0) =>
  record(defineScene({ name: 'test', draw }), () => new WebGL2RenderingContext(choice) as never, options);

/** What another context is asked to do after the scene has been through a file. */
async function replayed(draw: (gl) => unknown, choices = [0, 0]) {
  const { recording } = await recordOn(draw, {}, choices[0]);
  const gl = new WebGL2RenderingContext(choices[1]);
  replay(parseRecording(formatRecording(recording), 'test.jsonl'), gl as never);
  return gl;
}

test('writes symbolic enums and named handles', async () => {
  const { recording } = await recordOn((gl) => {
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.drawArrays(0, 4, 0x8892);
  });
  assert.equal(recording.calls, [
    { call: 'createBuffer', args: [], returns: '@buffer1' },
    { call: 'bindBuffer', args: ['ARRAY_BUFFER', '@buffer1'] },
    { call: 'clear', args: ['COLOR_BUFFER_BIT|DEPTH_BUFFER_BIT'] },
    { call: 'drawArrays', args: ['POINTS', 4, 0x8892] },
  ]);
});

test('NaN, the infinities, -0 and the bits of a NaN in an array survive', async () => {
  const bits = Uint32Array.of(0x7fc12345, 0x80000000);
  const { log } = await replayed((gl) => {
    gl.clearColor(NaN, Infinity, -Infinity, -0);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(bits.buffer), gl.STATIC_DRAW);
    gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-0), gl.STATIC_DRAW);
  });
  assert.ok([NaN, Infinity, -Infinity, -0].every((value, at) => Object.is(log[0][at + 1], value)));
  assert.equal(new Uint32Array(log[1][2].buffer), bits);
  assert.ok(Object.is(log[2][2][0], -0));
});

test('copies arrays at call time, from their own offset, and stores equal data once', async () => {
  const draw = (gl) => {
    const data = new Uint16Array(40).fill(7, 20).subarray(20);
    gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
    gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
    data.fill(9);
  };
  assert.equal((await replayed(draw)).log[1][2], new Uint16Array(20).fill(7));
  assert.is((await recordOn(draw)).recording.data.size, 1);
});

test('keeps only the range that srcOffset and length select, unless it is out of bounds', async () => {
  const heap = Uint8Array.from({ length: 100 }, (_, at) => at);
  const { log } = await replayed((gl) => {
    gl.bufferSubData(gl.ARRAY_BUFFER, 4, heap, 10, 3);
    gl.bufferSubData(gl.ARRAY_BUFFER, 4, heap, 99, 3);
  });
  assert.equal(log[0].slice(2), [4, Uint8Array.of(10, 11, 12), 0, 3]);
  assert.equal(log[1].slice(2), [4, heap, 99, 3]);
});

test('records the pixels of an image or a 2D canvas, and says when it cannot', async () => {
  const image = { width: 1, height: 1, data: Uint8ClampedArray.of(1, 2, 3, 4) };
  const upload = (source: unknown) => (gl) =>
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
  const canvas = { width: 1, height: 1, getContext: () => ({ getImageData: () => image }) };
  for (const source of [image, canvas]) assert.equal((await replayed(upload(source))).log[0][6], image);
  assert.match(await recordOn(upload({ width: 1, height: 1 })).catch(String), 'cannot be read');
});

test('replays attribute locations and block indices on a context that chooses others', async () => {
  const draw = (gl) => {
    const program = gl.createProgram();
    gl.linkProgram(program);
    gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, 'Lights'), 1);
  };
  assert.equal((await replayed(draw, [5, 2])).log, [
    ['bindAttribLocation', {}, 5, 'position'],
    ['linkProgram', {}],
    ['uniformBlockBinding', {}, 2, 1],
  ]);
});

test('records the methods of extensions, and counts their draws', async () => {
  const draw = (gl) => gl.getExtension('ANGLE_instanced_arrays').drawArraysInstancedANGLE(gl.TRIANGLES, 0, 3, 2);
  assert.equal((await replayed(draw)).log, [['instanced', 4, 0, 3, 2]]);
  assert.is((await recordOn(draw)).frame.draws.length, 1);
});

test('looks like the real context to a library, through its canvas and its patches too', async () => {
  const gl = await replayed((gl) => {
    assert.instance(gl, WebGL2RenderingContext);
    assert.is(gl.constructor.name, 'WebGL2RenderingContext');
    assert.is(gl.canvas.getContext('webgl2'), gl);
    gl.canvas.width = 7;
    const { clear } = gl;
    gl.clear = (mask: number) => clear.call(gl, mask);
    gl.clear(0);
  });
  assert.is(gl.drawingBufferWidth, 7);
  assert.equal(gl.log, [['clear', 0]]);
});

test("notes each call's error, and still hands it to the scene once", async () => {
  const { frame } = await recordOn((gl) => {
    gl.clear(0);
    gl.enable(1);
    gl.clear(0);
    assert.equal([gl.getError(), gl.getError()], [gl.INVALID_ENUM, gl.NO_ERROR]);
  });
  assert.equal(frame.observations, [{ call: 1, method: 'enable', kind: 'error', value: 'INVALID_ENUM' }]);
});

test('offers only the extensions and limits that both sides have', async () => {
  const limits = { MAX_TEXTURE_SIZE: 16384, ALIASED_POINT_SIZE_RANGE: [2, 255] };
  const draw = (gl) => {
    assert.equal(gl.getSupportedExtensions(), ['ANGLE_instanced_arrays']);
    assert.is(gl.getExtension('EXT_only_here'), null);
    assert.is(gl.getParameter(gl.MAX_TEXTURE_SIZE), 4096);
    assert.equal(gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE), Float32Array.of(2, 255));
  };
  await recordOn(draw, { capabilities: { extensions: ['ANGLE_instanced_arrays', 'EXT_only_there'], limits } });
});

test('neither records nor replays a method that is not WebGL', async () => {
  assert.match(await recordOn((gl) => gl.notWebGL()).catch(String), 'Cannot record notWebGL');
  const { recording } = await recordOn(() => {});
  for (const call of ['notWebGL', 'constructor']) {
    const calls = [{ call, args: [] }];
    assert.throws(() => replay({ ...recording, calls }, new WebGL2RenderingContext() as never), /no such WebGL method/);
  }
});

test.run();
