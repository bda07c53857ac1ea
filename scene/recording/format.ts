// A recording as a file: JSON Lines, described in docs/reference/recording-format.md.
import type { z } from 'zod';
import { describeIssue, messageOf } from '../../support/messages.ts';
import { SceneError } from '../errors.ts';
import { hashOf } from './hash.ts';
import { RESIZE } from './methods.ts';
import type { Call, Recording } from './recording.ts';
import { callSchema, dataSchema, endSchema, headerSchema, LIMITS } from './schema.ts';
import { TYPED_ARRAYS, type ArrayValue, type ImageValue, type TypedArrayName } from './values.ts';

const FORMAT = 'exact-gl recording';
const VERSION = 1;

type DataUse = Partial<ArrayValue & ImageValue> & { data: string };

const dataUsesOf = ({ args }: Call): DataUse[] =>
  (args as unknown[]).filter(
    (value): value is DataUse => typeof value === 'object' && value !== null && 'data' in value,
  );

export function checkFileSize(bytes: number, name: string): void {
  if (bytes <= LIMITS.fileBytes) return;
  throw new SceneError(
    `${name}: a recording may take ${LIMITS.fileBytes / 2 ** 20} MiB, and this one takes more. ` +
      'Record fewer frames or smaller textures.',
  );
}

export function formatRecording({ name, size, webgl2, attributes, calls, data }: Recording): string {
  const lines: string[] = [];
  let length = 0;
  const write = (line: object): void => {
    lines.push(`${JSON.stringify(line)}\n`);
    length += Buffer.byteLength(lines.at(-1)!);
    checkFileSize(length, name);
  };

  write({ format: FORMAT, version: VERSION, name, size, webgl2, attributes });
  const written = new Set<string>();
  for (const call of calls) {
    for (const { data: hash } of dataUsesOf(call).filter((use) => !written.has(use.data))) {
      const bytes = data.get(hash)!;
      checkFileSize((bytes.length * 4) / 3, name);
      write({ data: hash, base64: Buffer.from(bytes).toString('base64') });
      written.add(hash);
    }
    write(call);
  }
  write({ end: true, calls: calls.length });
  return lines.join('');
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
  if (typeof line.version === 'number' && line.version > VERSION) {
    throw new SceneError(`the format is version ${line.version}, and this release reads ${VERSION}. Update exact-gl.`);
  }
  if (line.version !== VERSION) throw new SceneError(`version: must be ${VERSION}`);
  return { ...parse(headerSchema, line), calls: [], data: new Map() };
}

class Reader {
  readonly recording: Recording;
  hasEnded = false;
  readonly #handles = new Set<string>();

  constructor(header: string) {
    this.recording = readHeader(header);
  }

  read(text: string, isLast: boolean): void {
    if (this.hasEnded) throw new SceneError('there is more after the end line. A file holds one recording.');
    const line = readObject(text);
    if (line === undefined) {
      throw new SceneError(
        isLast ? 'the file is cut off in this line.' : 'the line is damaged: it is not a JSON object.',
      );
    }
    if ('end' in line) this.#readEnd(parse(endSchema, line).calls);
    else if ('base64' in line) this.#readData(parse(dataSchema, line));
    else this.#readCall(parse(callSchema, line));
  }

  #readEnd(expected: number): void {
    const { length } = this.recording.calls;
    if (length !== expected) {
      throw new SceneError(`the end line counts ${expected} calls, but there are ${length}. Lines were lost or added.`);
    }
    // Some stored recordings end with the size of their context once it was destroyed, which is no call of the scene's.
    const { calls } = this.recording;
    if (calls.at(-1)?.call === RESIZE && calls.at(-1)!.args.every((side) => side === 0)) calls.pop();
    this.hasEnded = true;
  }

  #readData({ data, base64 }: { data: string; base64: string }): void {
    const bytes = new Uint8Array(Buffer.from(base64, 'base64'));
    if (hashOf(bytes) !== data) throw new SceneError('the data is damaged: it does not match its hash.');
    this.recording.data.set(data, bytes);
  }

  #readCall(call: Call): void {
    for (const value of [call.on, ...call.args]) {
      if (typeof value === 'string' && value.startsWith('@') && !this.#handles.has(value)) {
        throw new SceneError(`no earlier call returns ${value}.`);
      }
    }
    for (const { data, array, image, floats } of dataUsesOf(call)) {
      const length = this.recording.data.get(data)?.length;
      if (length === undefined) throw new SceneError(`no earlier line holds the data ${data}.`);
      const elementSize = TYPED_ARRAYS[array as TypedArrayName]?.BYTES_PER_ELEMENT ?? 1;
      if (image === undefined ? length % elementSize !== 0 : length !== image[0] * image[1] * (floats ? 16 : 4)) {
        throw new SceneError(`${length} bytes do not make this ${array ?? 'image'}.`);
      }
    }
    if (typeof call.returns === 'string') this.#handles.add(call.returns);
    this.recording.calls.push(call);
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
      else reader.read(line.trim(), lineNumber === lines.length);
    }
    if (reader === undefined) throw new SceneError('the file is empty.');
    if (!reader.hasEnded) throw new SceneError('the file is cut off after this line: its end line is missing.');
    return reader.recording;
  } catch (error) {
    throw new SceneError(`${fileName}:${lineNumber}: ${messageOf(error)}`);
  }
}
