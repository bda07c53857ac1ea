// The start of a frame has all of a context's state, however awkward, and whatever extensions add.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { programOf as unlinked } from '../../reference/measure/program.ts';
import { stateOf } from '../../rasterizer/webgl/bindings/handles.ts';
import { CONTEXT } from '../../rasterizer/webgl/context/context.ts';
import { PIXEL_TYPES } from '../../rasterizer/webgl/images/client-formats.ts';
import { isColor, textureFormats } from '../../rasterizer/webgl/images/internal-formats.ts';
import { SETTINGS } from '../../rasterizer/webgl/snapshot/settings.ts';
import { constantsOf } from '../recording/constants.ts';
import { isRecorded } from '../recording/methods.ts';
import { defineScene } from '../scene.ts';
import { cut, openCanvas } from './fixtures/cut.mjs';

const VERTEX = `#version 300 es
  layout(location = 0) in vec4 at; out vec4 kept;
  void main() { kept = at + float(gl_VertexID); gl_Position = at; gl_PointSize = 4.; }`;
const fragment = (color, head = '') =>
  `#version 300 es\nprecision highp float; ${head} out vec4 color; void main() { color = ${color}; }`;

function programOf(gl, ...sources) {
  const program = unlinked(gl, ...sources);
  gl.linkProgram(program);
  assert.ok(gl.getProgramParameter(program, gl.LINK_STATUS), gl.getProgramInfoLog(program));
  return program;
}

const sceneOf = (draw, options = {}) => defineScene({ name: 'state', size: [4, 4], draw, ...options });
const point = (gl) => gl.drawArrays(gl.POINTS, 0, 1);
const read = (gl) => gl.readPixels(0, 0, 4, 4, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(64));

async function cutEverywhere(draw, options?) {
  const scene = sceneOf(draw, options);
  const { calls, isBlank } = await cut(scene, () => false);
  assert.not(isBlank, 'the scene draws nothing');
  for (let at = 0; at < calls; at++)
    assert.equal((await cut(scene, (call) => call === at)).differences, [], `at ${at}`);
}

/** The frame is what `then` does. */
async function cutBetween(first, then, { comparesImages = false, ...options } = {}) {
  let isDue = false;
  const draw = (gl) => {
    const made = first(gl);
    assert.is(gl.getError(), gl.NO_ERROR);
    isDue = true;
    then(gl, made);
  };
  const result = await cut(sceneOf(draw, options), () => isDue && !(isDue = false), true, comparesImages);
  assert.equal(result.differences, []);
  return result.recording;
}

function enableAll(gl) {
  return gl.getSupportedExtensions().map((name) => gl.getExtension(name));
}

test('programs are as they were linked, whatever has become of their shaders', () =>
  cutEverywhere((gl) => {
    const head = 'uniform struct { bool on; mat2x3 turn; } parts[2]; uniform uint level; uniform Block { vec4 tint; };';
    const program = programOf(gl, VERTEX, fragment('vec4(parts[1].turn[1], parts[1].on) + tint * float(level)', head));
    const [first, second] = gl.getAttachedShaders(program);
    const old = gl.getUniformLocation(program, 'level');
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.shaderSource(first, 'broken');
    gl.compileShader(first);
    gl.detachShader(program, second);
    gl.deleteShader(second);
    gl.deleteShader(first);
    gl.uniformMatrix2x3fv(gl.getUniformLocation(program, 'parts[1].turn'), false, [0, 0, 0, 0.1, 0.2, 0.3]);
    gl.uniform1i(gl.getUniformLocation(program, 'parts[1].on'), 7);
    gl.uniform1ui(gl.getUniformLocation(program, 'level'), 2);
    gl.uniform1ui(old, 9);
    gl.uniformBlockBinding(program, 0, 3);
    gl.bindBufferRange(gl.UNIFORM_BUFFER, 3, gl.createBuffer(), 16, 16);
    gl.bufferData(gl.UNIFORM_BUFFER, Float32Array.of(1, 1, 1, 1, 0.1, 0, 0.2, 0), gl.STATIC_DRAW);
    gl.deleteProgram(program);
    point(gl);
    // A link that fails leaves the program in use, and no draw works.
    gl.linkProgram(program);
    gl.viewport(0, 0, 1, 1);
    point(gl);
  }));

test('a shader sees the extensions that were enabled when it was compiled', () =>
  cutEverywhere(
    (gl) => {
      const source = `void main() {\n#ifdef GL_OES_standard_derivatives\ngl_FragColor = vec4(1);\n#else\ngl_FragColor = vec4(0.5);\n#endif\n}`;
      gl.useProgram(programOf(gl, 'void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 4.; }', source));
      gl.getExtension('OES_standard_derivatives');
      point(gl);
    },
    { webgl2: false },
  ));

test('deleted objects live on in what they are attached to', () =>
  cutEverywhere((gl) => {
    gl.useProgram(programOf(gl, VERTEX, fragment('vec4(0.25)')));
    const [buffer, texture, framebuffer] = [gl.createBuffer(), gl.createTexture(), gl.createFramebuffer()];
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(0.9, 0.9), gl.STATIC_DRAW);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    gl.enableVertexAttribArray(0);
    gl.bindVertexArray(gl.createVertexArray());
    gl.deleteBuffer(buffer);
    gl.bindVertexArray(null);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(64).fill(9));
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.deleteTexture(texture);
    gl.deleteTexture(texture);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    point(gl);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
    gl.blitFramebuffer(0, 0, 4, 4, 0, 0, 4, 4, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  }));

test('transform feedback and queries go on from where they were', () =>
  cutEverywhere((gl) => {
    const program = programOf(gl, VERTEX, fragment('vec4(1)'));
    gl.transformFeedbackVaryings(program, ['kept'], gl.INTERLEAVED_ATTRIBS);
    gl.linkProgram(program);
    gl.transformFeedbackVaryings(program, [], gl.SEPARATE_ATTRIBS);
    gl.useProgram(program);
    const [feedback, written, passed] = [gl.createTransformFeedback(), gl.createQuery(), gl.createQuery()];
    gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, feedback);
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer());
    gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 64, gl.STREAM_READ);
    gl.beginQuery(gl.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, written);
    gl.beginQuery(gl.ANY_SAMPLES_PASSED, passed);
    gl.beginTransformFeedback(gl.POINTS);
    gl.drawArrays(gl.POINTS, 3, 2);
    const sync = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.pauseTransformFeedback();
    gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, null);
    gl.endQuery(gl.ANY_SAMPLES_PASSED);
    gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, feedback);
    gl.resumeTransformFeedback();
    gl.drawArrays(gl.POINTS, 7, 1);
    gl.endTransformFeedback();
    gl.endQuery(gl.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    gl.clientWaitSync(sync, 0, 0);
    for (const query of [written, passed]) gl.getQueryParameter(query, gl.QUERY_RESULT);
    gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, new Float32Array(16));
  }));

test('the drawing buffer keeps its format, size and colour space', () =>
  cutEverywhere(
    (gl) => {
      gl.getExtension('EXT_color_buffer_float');
      gl.useProgram(programOf(gl, VERTEX, fragment('vec4(1.5, 0.3, -0.2, 0.5)')));
      gl.drawingBufferStorage(gl.RGBA16F, 2, 3);
      point(gl);
      gl.canvas.present();
      gl.drawingBufferColorSpace = 'display-p3';
      gl.enable(gl.BLEND);
      gl.blendFunc(gl.ONE, gl.ONE);
      gl.canvas.width = 5;
      gl.drawingBufferStorage(gl.RGBA16F, 3, 3);
      gl.canvas.width = 4;
      point(gl);
      gl.drawingBufferColorSpace = 'display-p3';
      point(gl);
    },
    { attributes: { antialias: true } },
  ));

test('each compressed format keeps its blocks, and a later upload does not reach back', async () => {
  const blocks = (length, seed) => new Uint8Array(length).map((_, at) => (at * 37 + seed * 101) ^ (at >> 3));
  const upload = (gl, format, seed) => {
    for (const length of [8, 16, 32, 64, 96, 144, 200, 400, 1800, 3600].concat(
      Array.from({ length: 225 }, (_, at) => 16 * at),
    )) {
      gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 60, 60, format, blocks(length, seed));
      if (gl.getError() === gl.NO_ERROR) return true;
    }
    return false;
  };
  await cutBetween(
    (gl) => {
      enableAll(gl);
      const shade = 'texture(image, gl_FragCoord.xy / 4.3)';
      gl.useProgram(programOf(gl, VERTEX, fragment(shade, 'uniform sampler2D image;')));
      return [...gl.getParameter(gl.COMPRESSED_TEXTURE_FORMATS)].flatMap((format) => {
        const texture = gl.createTexture();
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texStorage2D(gl.TEXTURE_2D, 1, format, 60, 60);
        return upload(gl, format, 1) ? [[texture, format]] : [];
      });
    },
    (gl, textures) => {
      assert.ok(textures.length > 40);
      for (const [texture, format] of textures) {
        gl.bindTexture(gl.TEXTURE_2D, texture);
        point(gl);
        read(gl);
        gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 4, 4, format, blocks(16, 2));
      }
    },
  );
});

test('each format of colour keeps its bits, in a texture and in each sample of a renderbuffer', async () => {
  const sampler = ({ encoding }) => ({ uint: 'u', int: 'i' })[encoding] ?? '';
  const { start } = await cutBetween(
    (gl) => {
      enableAll(gl);
      gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
      const paint = programOf(gl, VERTEX, fragment('vec4(gl_PointCoord, 0.3, 0.7)'));
      return textureFormats(gl[CONTEXT], (format) => isColor(format) && !format.blocks).map((format) => {
        const { id, types, storage } = format;
        const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
        const bytes = new Uint8Array(256).map((_, at) => (at * 37 + id) % 61);
        const texels = new globalThis[PIXEL_TYPES[types[0]].arrays[0]](bytes.buffer);
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
        gl.texImage2D(gl.TEXTURE_2D, 0, id, 3, 3, 0, format.format, types[0], texels);
        if (!format.sized || !format.renderable(gl[CONTEXT]) || sampler(storage) !== '') return [texture];
        const renderbuffer = gl.createRenderbuffer();
        gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
        gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 4, id, 3, 3);
        gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
        gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, renderbuffer);
        gl.useProgram(paint);
        gl.vertexAttrib2f(0, 0.6, 0.3);
        point(gl);
        return [texture, renderbuffer];
      });
    },
    (gl, objects) => {
      for (const [texture, renderbuffer = null] of objects) {
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
      }
    },
    { comparesImages: true },
  );
  assert.ok(start.filter(({ call }) => call === 'writeColor').length > 15);
});

test("the extensions' state is restored", async () => {
  const { start } = await cutBetween(
    (gl) => {
      const [control, clamp, mode, indexed, views] = [
        ...['EXT_clip_control', 'EXT_polygon_offset_clamp', 'WEBGL_polygon_mode'],
        ...['OES_draw_buffers_indexed', 'OVR_multiview2'],
      ].map((name) => gl.getExtension(name));
      control.clipControlEXT(control.UPPER_LEFT_EXT, control.ZERO_TO_ONE_EXT);
      clamp.polygonOffsetClampEXT(1, 2, 3);
      mode.polygonModeWEBGL(gl.FRONT_AND_BACK, mode.LINE_WEBGL);
      gl.enable(gl.getExtension('EXT_depth_clamp').DEPTH_CLAMP_EXT);
      gl.enable(gl.getExtension('WEBGL_clip_cull_distance').CLIP_DISTANCE3_WEBGL);
      indexed.enableiOES(gl.BLEND, 2);
      indexed.colorMaskiOES(1, true, false, true, false);
      const texture = gl.createTexture();
      gl.bindTexture(gl.TEXTURE_2D_ARRAY, texture);
      gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.RGBA8, 4, 4, 3);
      gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
      views.framebufferTextureMultiviewOVR(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0, 1, 2);
    },
    (gl) => gl.flush(),
  );
  const argsOf = (method) => start.filter(({ call }) => call === method).map(({ args }) => args);
  assert.equal(argsOf('enableiOES'), [['BLEND', 2]]);
  assert.equal(argsOf('colorMaskiOES'), [[1, true, false, true, false]]);
  assert.equal(argsOf('framebufferTextureMultiviewOVR')[0].slice(3), [0, 1, 2]);
});

test("of a program's whole heap, a call keeps only what it can use", async () => {
  const heap = new Uint8Array(1 << 20).map((_, at) => at % 251);
  const { data } = await cutBetween(
    (gl) =>
      gl.useProgram(
        programOf(
          gl,
          VERTEX,
          fragment('texture(image, gl_PointCoord) * tint', 'uniform sampler2D image; uniform vec4 tint;'),
        ),
      ),
    (gl) => {
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
      gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 9);
      gl.pixelStorei(gl.UNPACK_SKIP_ROWS, 2);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB8, 4, 4, 0, gl.RGB, gl.UNSIGNED_BYTE, heap, 5001);
      gl.uniform4fv(
        gl.getUniformLocation(gl.getParameter(gl.CURRENT_PROGRAM), 'tint'),
        new Float32Array(999).fill(0.5),
        9,
        4,
      );
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, heap, gl.STATIC_DRAW, 77, 40);
      gl.getBufferSubData(gl.ARRAY_BUFFER, 0, new Uint8Array(40));
      point(gl);
    },
  );
  assert.equal(
    Array.from(data.values(), ({ length }) => length),
    [6 * 28, 40],
  );
});

// The tests below fail when a context gains something that a capture does not know of.

/** Limits, and what follows from a context's attributes or from the bound objects. */
const CONSTANT =
  /^(MAX|MIN|ALIASED|IMPLEMENTATION|UNMASKED)_|_BITS(_OES)?$|_ALIGNMENT$|VERSION$|^(VENDOR|RENDERER|SAMPLES|SAMPLE_BUFFERS|COMPRESSED_TEXTURE_FORMATS|GPU_DISJOINT_EXT|TIMESTAMP_EXT)$/;
/** What a checkpoint saves as bindings, or with an object. */
const OF_OBJECTS = /_BINDING|^(CURRENT_PROGRAM|READ_BUFFER|DRAW_BUFFER\d|TRANSFORM_FEEDBACK_(ACTIVE|PAUSED))/;

for (const webgl2 of [false, true]) {
  const open = () => openCanvas({ size: [1, 1], webgl2, attributes: {} });

  test(`every parameter of WebGL ${webgl2 ? 2 : 1} is captured`, () => {
    const gl = open();
    const holders = [gl, ...enableAll(gl)];
    const covered = [
      ...SETTINGS.flatMap(({ parameters }) => parameters),
      ...Object.keys(gl[CONTEXT].extensionCapabilities).map(Number),
    ];
    const answered = holders
      .flatMap((holder) => [...constantsOf(holder).values])
      .filter(([, name]) => (gl.getParameter(name), gl.getError() === gl.NO_ERROR));
    const excused = answered.filter(([name]) => CONSTANT.test(name) || OF_OBJECTS.test(name)).map(([, name]) => name);
    assert.ok(answered.length > 80);
    assert.equal(
      answered.filter(([, name]) => !covered.includes(name) && !excused.includes(name)),
      [],
    );
  });

  test(`every method of WebGL ${webgl2 ? 2 : 1} that changes something is recorded`, () => {
    const gl = open();
    const holders = [Object.getPrototypeOf(gl), ...enableAll(gl).filter((it) => !/(EXACT|STACKGL)_/.test(String(it)))];
    const members = holders.flatMap((holder) => Object.entries(Object.getOwnPropertyDescriptors(holder)));
    // A picture is recorded in the colour space that it is unpacked to.
    const changing = members.filter(
      ([name, { value, set }]) =>
        (set !== undefined && !/^(canvas|unpackColorSpace)$/.test(name)) ||
        (typeof value === 'function' && !/^(get|is|constructor)/.test(name)),
    );
    assert.equal(
      changing.map(([name]) => name).filter((name) => !isRecorded(name)),
      [],
    );
  });

  test(`a new context of WebGL ${webgl2 ? 2 : 1} needs only its rectangles set`, async () => {
    const { start } = await cutBetween(enableAll, (gl) => gl.flush(), { webgl2 });
    const others = start
      .map(({ call }) => call)
      .filter((call) => !/^(getExtension|pixelStorei|useProgram)$/.test(call));
    assert.equal(others, ['viewport', 'scissor']);
  });
}

test('objects have no field that a checkpoint has not been told of', () => {
  const gl = openCanvas({ size: [1, 1], webgl2: true, attributes: {} });
  const makers = Object.keys(Object.getPrototypeOf(gl)).filter((name) => name.startsWith('create'));
  const fields = makers.map((name) => {
    const own = Object.keys(stateOf(gl[name](gl.VERTEX_SHADER))).filter(
      (key) => !/^(handle|owner|deleted|references)$/.test(key),
    );
    return `${name.slice('create'.length)}: ${own.sort().join(' ')}`;
  });
  // A new field needs saving in rasterizer/webgl/snapshot, unless it follows from the others. Then add it here.
  assert.equal(fields.sort(), [
    'Buffer: content resource size usage',
    'Framebuffer: attachments everBound isMultiview objects readBuffer selectedBuffers viewCount',
    'Program: attributeBindings executable failure log shaders validated',
    'Query: result start target',
    'Renderbuffer: everBound revision',
    'Sampler: parameters',
    'Shader: failure source stage',
    'Texture: immutableLevels parameters revision stores target',
    'TransformFeedback: bindings capture everBound',
    'VertexArray: attributes everBound indexBuffer',
  ]);
});

test.run();
