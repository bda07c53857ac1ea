// Judges one difference in a scene that is too large for the rest of the checker: rounding in a texture that is drawn
// into. Each time the scene leaves such a texture, the two sides' texels must be neighbours in its format. Ours are then
// replaced by the reference's, and with those everything else must come out equal to the last bit.
import type { Frame } from '../../scene/frame.ts';
import { hashOf } from '../../scene/recording/hash.ts';
import type { Call, Recording, Value } from '../../scene/recording/recording.ts';
import { compareFrames } from '../validate/compare.ts';
import type { Replay } from './measure/derive.ts';

/** The type in which a format is read and written, and each channel's bits: for a float, those of its fraction. */
type Format = [type: 'UNSIGNED_BYTE' | 'UNSIGNED_INT_2_10_10_10_REV' | 'FLOAT', ...bits: number[]];

const LAYOUTS = ['RED', 'RG', 'RGB', 'RGBA'];

const family = (suffix: string, type: Format[0], bits: number): [string, Format][] =>
  LAYOUTS.map((_, last) => ['RGBA'.slice(0, last + 1) + suffix, [type, ...Array<number>(last + 1).fill(bits)]]);

const FORMATS: Record<string, Format | undefined> = {
  ...Object.fromEntries([
    ...family('8', 'UNSIGNED_BYTE', 8),
    ...family('16F', 'FLOAT', 10),
    ...family('32F', 'FLOAT', 23),
  ]),
  SRGB8_ALPHA8: ['UNSIGNED_BYTE', 8, 8, 8, 8],
  RGB565: ['UNSIGNED_BYTE', 5, 6, 5],
  RGBA4: ['UNSIGNED_BYTE', 4, 4, 4, 4],
  RGB5_A1: ['UNSIGNED_BYTE', 5, 5, 5, 1],
  RGB10_A2: ['UNSIGNED_INT_2_10_10_10_REV', 10, 10, 10, 2],
  R11F_G11F_B10F: ['FLOAT', 6, 6, 5],
};

const ARRAYS = { UNSIGNED_BYTE: Uint8Array, UNSIGNED_INT_2_10_10_10_REV: Uint32Array, FLOAT: Float32Array };

interface Target {
  texture: Value;
  format: Format;
  size: number[];
}

const call = (method: string, ...args: Value[]): Call => ({ call: method, args });

/** Adds a read wherever the scene leaves a target, and after it a call that does nothing. By the index of each read. */
function withReads({ calls: given }: Recording): { calls: Call[]; targets: Map<number, Target> } {
  const calls: Call[] = [];
  const targets = new Map<number, Target>();
  const [bound, attached, pixelStore] = [0, 1, 2].map(() => new Map<Value, Value>());
  const images = new Map<Value | undefined, Target>();
  let [unit, drawing, reading]: Value[] = ['TEXTURE0', null, null];

  const read = (target: Target): void => {
    const [[type], [width, height]] = [target.format, target.size];
    const stored = (value: (name: Value) => Value): Call[] =>
      [...pixelStore.keys()].map((name) => call('pixelStorei', name, value(name)));
    calls.push(call('bindFramebuffer', 'READ_FRAMEBUFFER', drawing), call('bindTexture', 'TEXTURE_2D', target.texture));
    calls.push(
      ...stored((name) => Number(String(name).endsWith('ALIGNMENT'))),
      call('pixelStorei', 'UNPACK_ALIGNMENT', 1),
    );
    targets.set(calls.length, target);
    calls.push(
      call('readPixels', 0, 0, width, height, 'RGBA', type, {
        array: ARRAYS[type].name,
        zeros: (ARRAYS[type] === Uint32Array ? 1 : 4) * width * height,
      }),
    );
    calls.push(call('flush'), call('pixelStorei', 'UNPACK_ALIGNMENT', 4), ...stored((name) => pixelStore.get(name)!));
    calls.push(
      call('bindFramebuffer', 'READ_FRAMEBUFFER', reading),
      call('bindTexture', 'TEXTURE_2D', bound.get(unit) ?? null),
    );
  };

  for (const one of given) {
    const { call: method, args } = one;
    if (method === 'activeTexture') unit = args[0];
    else if (method === 'pixelStorei') pixelStore.set(args[0], args[1]);
    else if (method === 'bindTexture' && args[0] === 'TEXTURE_2D') bound.set(unit, args[1]);
    else if (method === 'framebufferTexture2D' && args[1] === 'COLOR_ATTACHMENT0') {
      attached.set(args[0] === 'READ_FRAMEBUFFER' ? reading : drawing, args[4] === 0 ? args[3] : null);
    } else if (args[0] === 'TEXTURE_2D' && (method === 'texStorage2D' || (method === 'texImage2D' && args[1] === 0))) {
      const isUnsized = args[7] === 'UNSIGNED_BYTE' && (args[2] === 'RGB' || args[2] === 'RGBA');
      const [texture = null, format] = [bound.get(unit), FORMATS[`${String(args[2])}${isUnsized ? 8 : ''}`]];
      if (format === undefined || typeof args[3] !== 'number') images.delete(texture);
      else images.set(texture, { texture, format, size: args.slice(3, 5).map(Number) });
    } else if (method === 'bindFramebuffer') {
      const target = images.get(attached.get(drawing));
      if (args[0] !== 'READ_FRAMEBUFFER' && target !== undefined) read(target);
      if (args[0] !== 'READ_FRAMEBUFFER') drawing = args[1];
      if (args[0] !== 'DRAW_FRAMEBUFFER') reading = args[1];
    }
    calls.push(one);
  }
  return { calls, targets };
}

function readAt(
  { observations }: Frame,
  index: number,
  [type]: Format,
): InstanceType<(typeof ARRAYS)[Format[0]]> | undefined {
  const value = observations.find(({ call }) => call === index)?.value;
  return value instanceof Uint8Array ? new ARRAYS[type](Uint8Array.from(value).buffer) : undefined;
}

/** Whether two values that were read are within some steps of the format of each other. */
function areNear(our: number, their: number, at: number, [type, ...bits]: Format, steps: number): boolean {
  if (Object.is(our, their)) return true;
  // In a channel of one or two bits, as many steps would allow almost anything.
  const stepsIn = (size: number): number => Math.min(steps, size - 1);
  if (type === 'UNSIGNED_INT_2_10_10_10_REV') {
    const channel = (word: number, at: number): number => (word >>> (10 * at)) & 1023;
    return bits.every((size, at) => Math.abs(channel(our, at) - channel(their, at)) <= stepsIn(size));
  }
  const precision = bits.at(at % 4);
  if (precision === undefined) return false;
  const exponent = Math.max(-14, Math.floor(Math.log2(Math.max(Math.abs(our), Math.abs(their)))));
  const step = type === 'FLOAT' ? 2 ** (exponent - precision) : Math.ceil(255 / (2 ** precision - 1));
  return Number.isFinite(step) && Math.abs(our - their) <= stepsIn(precision) * step;
}

/** Whether rounding in the scene's render targets accounts for every difference between the frames. */
export async function isTargetRounding(
  recording: Recording,
  frames: Frame[],
  [ours, reference]: Replay[],
): Promise<boolean> {
  const { calls, targets } = withReads(recording);
  if (!recording.webgl2 || targets.size === 0) return false;
  const reading = { ...recording, name: `${recording.name} (targets)`, calls };
  const watched = await Promise.all([ours(reading), reference(reading)]);
  // Reading must have changed nothing.
  if (watched.some((frame, side) => compareFrames(frame, frames[side]).differingPixels > 0)) return false;

  const handedOver = { ...reading, calls: [...calls], data: new Map(recording.data) };
  for (const [index, { format, size }] of targets) {
    const [texels, [type, ...bits]] = [readAt(watched[1], index, format), format];
    if (texels === undefined) return false;
    const bytes = new Uint8Array(texels.filter((_, at) => at % 4 < bits.length).buffer);
    const data = hashOf(bytes);
    handedOver.data.set(data, bytes);
    const layout = LAYOUTS[bits.length - 1];
    handedOver.calls[index + 1] = call('texSubImage2D', 'TEXTURE_2D', 0, 0, 0, ...size, layout, type, {
      array: ARRAYS[type].name,
      data,
    });
  }
  const result = await ours(handedOver);

  // Blending and resolving round values that have been rounded before.
  const steps = recording.calls.some(
    ({ call, args }) => call === 'blitFramebuffer' || (call === 'enable' && args[0] === 'BLEND'),
  )
    ? 2
    : 1;
  for (const [index, { format }] of targets) {
    const [our, their] = [result, watched[1]].map((frame) => readAt(frame, index, format));
    if (our === undefined || !our.every((value, at) => areNear(value, their![at], at, format, steps))) return false;
  }
  const [our, their] = [result, watched[1]].map((frame) => ({
    ...frame,
    observations: frame.observations.filter(({ call }) => !targets.has(call)),
  }));
  return compareFrames(our, their).verdict === 'exact';
}
