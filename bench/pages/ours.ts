// Takes a page's picture with `exact-gl render`, in a process of its own.
import { execFile } from 'node:child_process';
import { extname, join } from 'node:path';
import { readPng } from '../../support/image/png.ts';
import type { Picture, PictureOptions } from './picture.ts';

export const CLI = join(import.meta.dirname, `../../cli/index${extname(import.meta.url)}`);

interface Report {
  faults?: string[];
  error?: { message: string };
}

/** It is written to `png`. */
export async function ourPictureOf(file: string, png: string, options: PictureOptions): Promise<Picture> {
  const { serve, at, canvas, viewport, timeout } = options;
  const given = Object.entries({ serve, at, canvas, viewport: viewport.join('x'), out: png });
  const flags = given.flatMap(([name, value]) => (value === undefined ? [] : [`--${name}=${value}`]));
  const args = [...process.execArgv, CLI, 'render', '--json', ...flags, '--', file];
  const limits = { timeout: 1000 * timeout, killSignal: 'SIGKILL', maxBuffer: Infinity } as const;
  const { faults = [], error } = await new Promise<Report>((resolve) =>
    execFile(process.execPath, args, limits, (failure, stdout, stderr) => {
      if (stdout.endsWith('}\n')) resolve(JSON.parse(stdout));
      else if (failure?.killed) resolve({ error: { message: `No picture after ${timeout} s.` } });
      else resolve({ error: { message: `It ended with ${failure?.signal ?? failure?.code}. ${stderr.slice(-500)}` } });
    }),
  );
  return error === undefined ? { image: await readPng(png), faults } : { faults: [error.message] };
}
