// Reads a recording from a file: JSON Lines, described in docs/reference/recording-format.md.
import { hash } from 'node:crypto';
import { inflateRawSync } from 'node:zlib';
import { z } from 'zod';
import { describeIssue, messageOf } from '../../support/messages.ts';
import { SceneError } from '../errors.ts';
import { checkFileSize, LIMITS, TOO_MUCH_DATA } from './limits.ts';
import { isRestoring, pixelWriteOf, RESIZE } from './methods.ts';
import type { Call, Recording } from './recording.ts';
import * as schemas from './schema.ts';
import { dataUsesOf, TYPED_ARRAYS, type TypedArrayName } from './values.ts';
import { checkOf, FORMAT } from './write.ts';

export { formatRecording } from './write.ts';

const LATEST_VERSION = 2;

interface DeflatedData {
  lineNumber: number;
  hash: string;
  base64: string;
  /** Once it is inflated. */
  bytes: number;
}

function parse<T>(schema: z.ZodType<T>, line: unknown): T {
  const result = schema.safeParse(line);
  if (!result.success) throw new SceneError(describeIssue(result.error));
  return result.data;
}

function readObject(text: string): Record<string, unknown> | undefined {
  try {
    const line: unknown = JSON.parse(text);
    return typeof line === 'object' && line !== null ? (line as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

function readHeader(text: string): Recording {
  const line = readObject(text);
  if (line?.format !== FORMAT) {
    if (text.includes('\0')) throw new SceneError('the file is not UTF-8 text. Save the recording as UTF-8.');
    throw new SceneError(`this is not a recording, which starts with a line like {"format":"${FORMAT}", ...}.`);
  }
  if (typeof line.version === 'number' && line.version > LATEST_VERSION) {
    throw new SceneError(
      `the format is version ${line.version}, and this release reads up to ${LATEST_VERSION}. Update exact-gl.`,
    );
  }
  if (line.version === 1) return { ...parse(schemas.headerSchema, line), calls: [], data: new Map() };
  if (line.version === 2) return { ...parse(schemas.frameHeaderSchema, line), start: [], calls: [], data: new Map() };
  throw new SceneError('version: must be 1 or 2');
}

/** It stops at the declared size, so a small line cannot take more memory than it admits to. */
function inflate(deflated: Uint8Array, bytes: number): Uint8Array {
  let inflated: Uint8Array;
  try {
    inflated = inflateRawSync(deflated, { maxOutputLength: bytes, chunkSize: Math.max(Math.min(bytes, 2 ** 24), 64) });
  } catch (error) {
    const isLonger = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
    const cause = isLonger
      ? `it inflates to more than its ${bytes} bytes`
      : `it does not inflate (${messageOf(error)})`;
    throw new SceneError(`the data is damaged: ${cause}.`);
  }
  if (inflated.length === bytes) return inflated;
  throw new SceneError(`the data is damaged: it inflates to ${inflated.length} bytes, not ${bytes}.`);
}

class Reader {
  readonly recording: Recording;
  hasEnded = false;
  /** It is inflated last, so a file that is cut off or holds too much is refused before that work is done. */
  readonly deflated: DeflatedData[] = [];
  readonly #handles = new Set<string>();
  readonly #lengths = new Map<string, number>();
  #dataBytes = 0;
  readonly #checked: string[] = [];

  constructor(header: string) {
    this.recording = readHeader(header);
    this.#checked.push(JSON.stringify(readObject(header)));
  }

  read(text: string, lineNumber: number, isLast: boolean): void {
    if (this.hasEnded) throw new SceneError('there is more after the end line. A file holds one recording.');
    const line = readObject(text);
    if (line === undefined) {
      throw new SceneError(
        isLast ? 'the file is cut off in this line.' : 'the line is damaged: it is not a JSON object.',
      );
    }
    const isFrame = this.recording.start !== undefined;
    if ('end' in line) return isFrame ? this.#readFrameEnd(line) : this.#readEnd(line);
    if ('base64' in line) return this.#readData(line);
    if (isFrame && 'deflate' in line) return this.#readDeflated(line, lineNumber);
    if (isFrame && 'start' in line) this.#readStart(line);
    else this.recording.calls.push(this.#checkedCall(parse(schemas.callSchema, line)));
    if (isFrame) this.#checked.push(JSON.stringify(line));
  }

  keep(name: string, bytes: Uint8Array): void {
    if (!hash('sha256', bytes, 'hex').startsWith(name))
      throw new SceneError('the data is damaged: it does not match its hash.');
    // A small Buffer is a part of a larger one.
    this.recording.data.set(
      name,
      bytes.length === bytes.buffer.byteLength ? new Uint8Array(bytes.buffer) : new Uint8Array(bytes),
    );
  }

  #checkCount(what: string, expected: number, { length }: Call[]): void {
    if (length === expected) return;
    throw new SceneError(`the end line counts ${expected} ${what}, but there are ${length}. Lines were lost or added.`);
  }

  #readEnd(line: object): void {
    const { calls } = this.recording;
    this.#checkCount('calls', parse(schemas.endSchema, line).calls, calls);
    // Some stored recordings end with the size of their context once it was destroyed, which is no call of the scene's.
    if (calls.at(-1)?.call === RESIZE && calls.at(-1)!.args.every((side) => side === 0)) calls.pop();
    this.hasEnded = true;
  }

  #readFrameEnd(line: object): void {
    const { calls, start, check } = parse(schemas.frameEndSchema, line);
    this.#checkCount('calls', calls, this.recording.calls);
    this.#checkCount('start lines', start, this.recording.start!);
    if (check !== undefined && check !== checkOf(this.#checked)) {
      throw new SceneError(
        'the file is damaged: its lines do not match the "check" in the end line. If you edited them, take "check" out.',
      );
    }
    this.hasEnded = true;
  }

  #readData(line: object): void {
    const { data, base64 } = parse(schemas.dataSchema, line);
    const bytes = Buffer.from(base64, 'base64');
    this.#noteLength(data, bytes.length);
    this.keep(data, bytes);
  }

  #readDeflated(line: object, lineNumber: number): void {
    const { data, bytes, deflate } = parse(schemas.deflatedSchema, line);
    this.#noteLength(data, bytes);
    this.deflated.push({ lineNumber, hash: data, base64: deflate, bytes });
  }

  #noteLength(name: string, bytes: number): void {
    if ((this.#dataBytes += bytes) > LIMITS.dataBytes) throw new SceneError(TOO_MUCH_DATA);
    this.#lengths.set(name, bytes);
  }

  #readStart(line: object): void {
    const { start: method, ...rest } = parse(schemas.startSchema, line);
    if (this.recording.calls.length > 0) throw new SceneError("a start line cannot come after the frame's calls.");
    if (pixelWriteOf(method) !== null) throw new SceneError(`a start line cannot draw, as ${method} does.`);
    if (isRestoring(method)) parse(z.object({ args: schemas.RESTORING_ARGUMENTS[method] }), rest);
    this.recording.start!.push(this.#checkedCall({ call: method, ...rest }));
  }

  #checkedCall(call: Call): Call {
    for (const value of [call.on, ...call.args]) {
      if (typeof value === 'string' && value.startsWith('@') && !this.#handles.has(value)) {
        throw new SceneError(`no earlier call returns ${value}.`);
      }
    }
    for (const { data, array, image, floats } of dataUsesOf(call)) {
      const length = this.#lengths.get(data);
      if (length === undefined) throw new SceneError(`no earlier line holds the data ${data}.`);
      const elementSize = TYPED_ARRAYS[array as TypedArrayName]?.BYTES_PER_ELEMENT ?? 1;
      if (image === undefined ? length % elementSize !== 0 : length !== image[0] * image[1] * (floats ? 16 : 4)) {
        throw new SceneError(`${length} bytes do not make this ${array ?? 'image'}.`);
      }
    }
    if (typeof call.returns === 'string') this.#handles.add(call.returns);
    return call;
  }
}

/** Refuses anything but a whole, undamaged recording with a `SceneError` that starts `fileName:line:`. */
export function parseRecording(text: string, fileName: string): Recording {
  checkFileSize(text.length, fileName);
  let reader: Reader | undefined;
  let lineNumber = 1;
  // Trimming also takes away a byte-order mark, and the CR of a CRLF.
  const lines = text.trimEnd().split('\n');
  try {
    for (const [index, line] of lines.entries()) {
      lineNumber = index + 1;
      if (line.trim() === '') continue;
      if (reader === undefined) reader = new Reader(line.trim());
      else reader.read(line.trim(), lineNumber, lineNumber === lines.length);
    }
    if (reader === undefined) throw new SceneError('the file is empty.');
    if (!reader.hasEnded) throw new SceneError('the file is cut off after this line: its end line is missing.');
    for (const stored of reader.deflated) {
      lineNumber = stored.lineNumber;
      reader.keep(stored.hash, inflate(Buffer.from(stored.base64, 'base64'), stored.bytes));
    }
    return reader.recording;
  } catch (error) {
    throw new SceneError(`${fileName}:${lineNumber}: ${messageOf(error)}`);
  }
}
