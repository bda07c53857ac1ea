// Writes a recording as a file: JSON Lines, described in docs/reference/recording-format.md. It runs in a browser too.
import { deflateSync, strFromU8 } from 'fflate';
import { SceneError } from '../errors.ts';
import { hashOf } from './hash.ts';
import { checkFileSize, LIMITS, TOO_MUCH_DATA } from './limits.ts';
import { allCallsOf, type Call, type Recording } from './recording.ts';
import { dataUsesOf } from './values.ts';

export const FORMAT = 'exact-gl recording';

/** Less than this is not worth deflating. */
const MIN_DEFLATED_BYTES = 512;
/** Data that changes from frame to frame is deflated too once there is more of it than this. */
const MOST_PLAIN_BYTES = 32 * 2 ** 20;

const base64Of = (bytes: Uint8Array): string => btoa(strFromU8(bytes, true));

/** Of a captured frame's header and calls, as JSON.stringify writes them. Data has its own hashes. */
export function checkOf(lines: string[]): string {
  return hashOf(new TextEncoder().encode(lines.join('\n')));
}

function totalBytes({ data }: Recording, hashes: Iterable<string>): number {
  return [...hashes].reduce((total, hash) => total + (data.get(hash)?.length ?? 0), 0);
}

/**
 * A captured frame is written in version 2, and any other recording in version 1.
 *
 * How well a picture deflates depends on what has been drawn into it. So the data whose hashes are in `changing` is
 * written as it is, and the size of a frame does not depend on when it was captured.
 */
export function formatRecording(recording: Recording, changing: ReadonlySet<string> = new Set()): string {
  const { name, size, webgl2, attributes, start, calls, faults, data } = recording;
  const unwritten = new Set(allCallsOf(recording).flatMap((call) => dataUsesOf(call).map((use) => use.data)));
  if (start !== undefined && totalBytes(recording, unwritten) > LIMITS.dataBytes) {
    throw new SceneError(`${name}: ${TOO_MUCH_DATA} Capture a frame with smaller textures.`);
  }
  const keepsPlain = totalBytes(recording, changing) <= MOST_PLAIN_BYTES;
  const [lines, checked]: string[][] = [[], []];
  let length = 0;

  const write = (line: string): void => {
    lines.push(`${line}\n`);
    checkFileSize((length += line.length + 1), name);
  };
  const writeChecked = (line: object): void => {
    checked.push(JSON.stringify(line));
    // The limit is in bytes, and text such as a shader's may have characters of several.
    if (/[^ -~]/.test(checked.at(-1)!))
      length += new TextEncoder().encode(checked.at(-1)).length - checked.at(-1)!.length;
    write(checked.at(-1)!);
  };
  const writeDataOf = (call: Call): void => {
    for (const { data: hash } of dataUsesOf(call).filter((use) => unwritten.delete(use.data))) {
      const bytes = data.get(hash)!;
      const isPlain = start === undefined || bytes.length < MIN_DEFLATED_BYTES || (keepsPlain && changing.has(hash));
      const stored = isPlain ? bytes : deflateSync(bytes, { level: 4 });
      checkFileSize(length + (stored.length * 4) / 3, name);
      const fields = isPlain ? { base64: base64Of(stored) } : { bytes: bytes.length, deflate: base64Of(stored) };
      write(JSON.stringify({ data: hash, ...fields }));
    }
  };

  const version = start === undefined ? 1 : 2;
  writeChecked({
    format: FORMAT,
    version,
    name,
    size,
    webgl2,
    attributes,
    ...((faults ?? []).length > 0 && { faults }),
  });
  for (const restoring of start ?? []) {
    const { call: method, ...rest } = restoring;
    writeDataOf(restoring);
    writeChecked({ start: method, ...rest });
  }
  for (const call of calls) {
    writeDataOf(call);
    writeChecked(call);
  }
  const end = { end: true, calls: calls.length };
  write(JSON.stringify(start === undefined ? end : { ...end, start: start.length, check: checkOf(checked) }));
  return lines.join('');
}
