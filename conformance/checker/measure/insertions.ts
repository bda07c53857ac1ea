// The calls that are put into a recording to read a texture or a buffer, or to give it other contents. Each group of
// calls leaves all state as it found it, and uses only what the scene's own version of WebGL has.
import type { Call, Recording, Value } from '../../../scene/recording/recording.ts';
import { bytesOf } from '../../../scene/recording/values.ts';
import type { Bindings, BytesStep, Region, TexelsStep } from '../script/steps.ts';
import { CUBE, FACES } from '../script/textures.ts';
import { packingOf, uploadOf, wordsOf } from './packing.ts';
import { readerFor, type Sources } from './readers.ts';

const TRIANGLE = { array: 'Float32Array', values: [-1, -1, 3, -1, -1, 3] };
const VERTEX_ARRAYS = '@exactVertexArrays';

export class Insertions {
  /** These make the objects that the others use, and go before the scene has bound anything. */
  readonly prelude: Call[] = [];
  /** The scene's calls are added to these by their owner. */
  readonly calls: Call[] = [];
  readonly data: Recording['data'];
  readonly #webgl2: boolean;
  readonly #objects = new Map<string, string>();
  #list = this.calls;

  constructor({ data, webgl2 }: Recording) {
    [this.data, this.#webgl2] = [new Map(data), webgl2];
  }

  #call(call: string, ...args: Value[]): Call {
    const isPromoted = call.endsWith('VertexArray') && !this.#webgl2;
    this.#list.push(isPromoted ? { call: `${call}OES`, args, on: VERTEX_ARRAYS } : { call, args });
    return this.#list.at(-1)!;
  }

  /** Makes one object for each key, and returns its handle. `setUp` must leave nothing bound. */
  #object(key: string, create: () => Call, setUp?: (handle: string) => void): string {
    if (this.#objects.has(key)) return this.#objects.get(key)!;
    const [handle, list] = [`@exact${this.#objects.size}`, this.#list];
    this.#objects.set(key, handle);
    this.#list = this.prelude;
    create().returns = handle;
    setUp?.(handle);
    this.#list = list;
    return handle;
  }

  #arrayOf(elements: ArrayBufferView): Value {
    const data = `handed over ${this.data.size}`;
    this.data.set(data, bytesOf(elements));
    return { array: elements.constructor.name, data };
  }

  #program(sources: Sources): string {
    return this.#object(
      sources[1],
      () => this.#call('createProgram'),
      (program) => {
        ['VERTEX_SHADER', 'FRAGMENT_SHADER'].forEach((stage, at) => {
          const shader = this.#object(program + stage, () => this.#call('createShader', stage));
          this.#call('shaderSource', shader, { text: sources[at] });
          this.#call('compileShader', shader);
          this.#call('attachShader', program, shader);
        });
        this.#call('linkProgram', program).returns = { position: 0 };
      },
    );
  }

  #uniform(program: string, name: string): string {
    return this.#object(program + name, () => this.#call('getUniformLocation', program, { text: name }));
  }

  get #triangle(): string {
    const create = (): Call => {
      if (!this.#webgl2) this.#call('getExtension', { text: 'OES_vertex_array_object' }).returns = VERTEX_ARRAYS;
      return this.#call('createVertexArray');
    };
    return this.#object('triangle', create, (vertexArray) => {
      this.#call('bindVertexArray', vertexArray);
      this.#call(
        'bindBuffer',
        'ARRAY_BUFFER',
        this.#object('corners', () => this.#call('createBuffer')),
      );
      this.#call('bufferData', 'ARRAY_BUFFER', TRIANGLE, 'STATIC_DRAW');
      this.#call('vertexAttribPointer', 0, 2, 'FLOAT', false, 0, 0);
      this.#call('enableVertexAttribArray', 0);
      this.#call('bindVertexArray', null);
      this.#call('bindBuffer', 'ARRAY_BUFFER', null);
    });
  }

  /** One serves all boxes up to the same powers of two. */
  #framebuffer(box: number[]): string {
    const size = box.map((side) => 2 ** Math.ceil(Math.log2(Math.max(side, 64))));
    return this.#object(
      `${size}`,
      () => this.#call('createFramebuffer'),
      (framebuffer) => {
        const texture = this.#object(`${framebuffer} texture`, () => this.#call('createTexture'));
        this.#call('bindTexture', 'TEXTURE_2D', texture);
        this.#call('texImage2D', 'TEXTURE_2D', 0, 'RGBA', ...size, 0, 'RGBA', 'UNSIGNED_BYTE', null);
        this.#call('bindTexture', 'TEXTURE_2D', null);
        this.#call('bindFramebuffer', 'FRAMEBUFFER', framebuffer);
        this.#call('framebufferTexture2D', 'FRAMEBUFFER', 'COLOR_ATTACHMENT0', 'TEXTURE_2D', texture, 0);
        this.#call('bindFramebuffer', 'FRAMEBUFFER', null);
      },
    );
  }

  /** With the texture on unit 0, and pixels going tightly packed to and from arrays. */
  #withTexture({ image, bindings }: TexelsStep, action: (target: string) => void): void {
    const { target, handle } = image.level!.texture;
    const stored = Object.entries(bindings.state.pixelStore);
    const pixelBuffers = [...bindings.buffers].filter(([name]) => name.startsWith('PIXEL'));
    for (const [name] of stored) this.#call('pixelStorei', name, Number(name.endsWith('ALIGNMENT')));
    for (const [name] of pixelBuffers) this.#call('bindBuffer', name, null);
    this.#call('pixelStorei', 'UNPACK_ALIGNMENT', 1);
    this.#call('activeTexture', 'TEXTURE0');
    this.#call('bindTexture', target, handle);
    action(target);
    this.#call('bindTexture', target, bindings.textures.get(target)!);
    this.#call('activeTexture', bindings.unit);
    this.#call('pixelStorei', 'UNPACK_ALIGNMENT', 4);
    for (const [name, buffer] of pixelBuffers) this.#call('bindBuffer', name, buffer);
    for (const [name, value] of stored) this.#call('pixelStorei', name, value!);
  }

  /**
   * WebGL 1 has no way to name a level. There a lookup that moves by one of the level's texels from pixel to pixel picks
   * it out of the mipmap.
   */
  #withLevel({ image, parameters, bindings }: TexelsStep, target: string, action: () => void): void {
    const { number } = image.level!;
    const nearest = {
      MIN_FILTER: number > 0 && !this.#webgl2 ? 'NEAREST_MIPMAP_NEAREST' : 'NEAREST',
      MAG_FILTER: 'NEAREST',
    };
    const wanted: Record<string, Value> = this.#webgl2
      ? { BASE_LEVEL: number, MAX_LEVEL: number }
      : {
          ...nearest,
          WRAP_S: 'CLAMP_TO_EDGE',
          WRAP_T: 'CLAMP_TO_EDGE',
          ...(parameters.MAX_ANISOTROPY > 1 && { MAX_ANISOTROPY: 1 }),
        };
    const setAll = (values: Record<string, Value>): void => {
      for (const name of Object.keys(wanted)) {
        if (name === 'MAX_ANISOTROPY') this.#call('texParameterf', target, `TEXTURE_${name}_EXT`, values[name]);
        else this.#call('texParameteri', target, `TEXTURE_${name}`, values[name]);
      }
    };
    const setUp = (sampler: string): void => {
      for (const [name, value] of Object.entries(nearest))
        this.#call('samplerParameteri', sampler, `TEXTURE_${name}`, value);
    };
    if (this.#webgl2)
      this.#call(
        'bindSampler',
        0,
        this.#object('nearest', () => this.#call('createSampler'), setUp),
      );
    setAll(wanted);
    action();
    setAll(parameters);
    if (this.#webgl2) this.#call('bindSampler', 0, bindings.sampler);
  }

  #drawing(bindings: Bindings, program: string, action: () => void): void {
    const { enabled, colorMask, viewport } = bindings.state;
    const isMasked = colorMask.includes(false);
    if (bindings.isCapturing) this.#call('pauseTransformFeedback');
    for (const capability of enabled) this.#call('disable', capability);
    if (isMasked) this.#call('colorMask', true, true, true, true);
    this.#call('bindVertexArray', this.#triangle);
    this.#call('useProgram', program);
    action();
    this.#call('useProgram', bindings.program);
    this.#call('bindVertexArray', bindings.vertexArray);
    this.#call('bindFramebuffer', 'FRAMEBUFFER', bindings.drawing);
    if (this.#webgl2) this.#call('bindFramebuffer', 'READ_FRAMEBUFFER', bindings.reading);
    for (const capability of enabled) this.#call('enable', capability);
    if (isMasked) this.#call('colorMask', ...colorMask);
    this.#call('viewport', ...viewport);
    if (bindings.isCapturing) this.#call('resumeTransformFeedback');
  }

  /** Returns the calls that read: for each region, one for each word of a texel. */
  readTexels(step: TexelsStep): Call[][] {
    const { format, size } = step.image;
    const packing = packingOf(format, this.#webgl2);
    const program = this.#program(readerFor(step.image.level!.texture.target, format, packing, this.#webgl2));
    const readRegion = ({ layer, box: [x, y, width, height] }: Region): Call[] => {
      this.#call('bindFramebuffer', 'FRAMEBUFFER', this.#framebuffer([width, height]));
      this.#call('viewport', 0, 0, width, height);
      this.#call('uniform2f', this.#uniform(program, 'exact_size'), size[0], size[1]);
      return Array.from({ length: wordsOf(format, packing) }, (_, word) => {
        this.#call('uniform4f', this.#uniform(program, 'exact_place'), x, y, layer, word);
        this.#call('drawArrays', 'TRIANGLES', 0, 3);
        const bytes = { array: 'Uint8Array', zeros: 4 * width * height };
        return this.#call('readPixels', 0, 0, width, height, 'RGBA', 'UNSIGNED_BYTE', bytes);
      });
    };
    let reads: Call[][] = [];
    this.#withTexture(step, (target) =>
      this.#withLevel(step, target, () =>
        this.#drawing(step.bindings, program, () => (reads = step.regions.map(readRegion))),
      ),
    );
    return reads;
  }

  /** `words` has those of each region. Returns false if WebGL has no way to give the image such texels. */
  writeTexels(step: TexelsStep, words: Uint32Array[]): boolean {
    const uploads = words.map((given) => uploadOf(given, step.image.format, this.#webgl2));
    if (uploads.includes(undefined)) return false;
    this.#withTexture(step, (target) =>
      step.regions.forEach(({ layer, box: [x, y, width, height] }, at) => {
        const [[layout, type, texels], { number }] = [uploads[at]!, step.image.level!];
        const data = [layout, type, this.#arrayOf(texels)];
        if (target === 'TEXTURE_2D' || target === CUBE) {
          this.#call('texSubImage2D', target === CUBE ? FACES[layer] : target, number, x, y, width, height, ...data);
        } else this.#call('texSubImage3D', target, number, x, y, layer, width, height, 1, ...data);
      }),
    );
    return true;
  }

  /** A buffer may not be used while the object of transform feedback that has it is bound. */
  #withBuffer({ buffer, bindings, draws }: BytesStep, action: (target: string) => Call): Call {
    const [target, general] = ['COPY_READ_BUFFER', 'TRANSFORM_FEEDBACK_BUFFER'];
    const rebind = (name: string): Call => this.#call('bindBuffer', name, bindings.buffers.get(name) ?? null);
    if (draws.length > 0) {
      this.#call(
        'bindTransformFeedback',
        'TRANSFORM_FEEDBACK',
        this.#object('feedback', () => this.#call('createTransformFeedback')),
      );
      this.#call('bindBuffer', general, null);
    }
    this.#call('bindBuffer', target, buffer);
    const call = action(target);
    rebind(target);
    if (draws.length > 0) {
      this.#call('bindTransformFeedback', 'TRANSFORM_FEEDBACK', bindings.feedback);
      rebind(general);
    }
    return call;
  }

  readBytes(step: BytesStep): Call {
    return this.#withBuffer(step, (target) =>
      this.#call('getBufferSubData', target, step.offset, { array: 'Uint8Array', zeros: step.size }),
    );
  }

  writeBytes(step: BytesStep, bytes: Uint8Array): void {
    this.#withBuffer(step, (target) => this.#call('bufferSubData', target, step.offset, this.#arrayOf(bytes)));
  }
}
