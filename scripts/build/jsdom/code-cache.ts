// Part of the built package: loads the bundle of jsdom with the bytecode that V8 made of it in an earlier process.
// Compiling takes most of the time that loading it does.
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';
import { threadId } from 'node:worker_threads';
import { crc32 } from 'node:zlib';
import type * as jsdom from 'jsdom';

type Library = typeof jsdom;

const CHECKSUM_BYTES = 4;

/** V8 compiles a function when it is first called, so this does what most pages do. */
function warmUp({ JSDOM }: Library): void {
  const html = `<!doctype html><meta charset="utf-8"><title>a</title><link rel="icon" href="a.png"><!-- a -->
    <style>html, body > .a { margin: 0; height: 100%; background: #123 } @media (min-width: 1px) { #a { top: 0 } }</style>
    <script type="module" src="a.js"></script><div class="a" style="color: red">a &amp; <canvas id="a" width="1">`;
  const { window } = new JSDOM(html, { url: 'http://localhost/', runScripts: 'outside-only' });
  const { document } = window;
  const element = document.querySelector('body .a > #a')!.appendChild(document.createElement('div'));
  element.style.width = '1px';
  element.matches('div:not(.a)');
  element.addEventListener('a', () => element.remove());
  element.dispatchEvent(new window.Event('a'));
  window.close();
}

/** V8 itself takes damaged bytecode on trust. */
function readCache(path: string): Buffer | undefined {
  try {
    const file = readFileSync(path);
    const bytecode = file.subarray(CHECKSUM_BYTES);
    return file.readUInt32LE() === crc32(bytecode) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

/** Other processes see the whole file or none. Where the package cannot be written to, there is no cache. */
function writeCache(path: string, makeBytecode: () => Buffer): void {
  const draft = `${path}.${process.pid}-${threadId}`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    closeSync(openSync(draft, 'wx'));
  } catch {
    return;
  }
  const bytecode = makeBytecode();
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(bytecode));
  try {
    writeFileSync(draft, Buffer.concat([checksum, bytecode]));
    renameSync(draft, path);
  } catch {
    rmSync(draft, { force: true });
  }
}

/** The file's name has a hash of its text, which is ASCII. In a user's own bundle there is no such file. */
export function loadWithCodeCache(filename: string, require: NodeJS.Require): Library | undefined {
  if (!existsSync(filename)) return undefined;
  const cache = join(
    filename,
    '../../cache',
    `${basename(filename, '.cjs')}-${process.arch}-${cachedDataVersionTag()}`,
  );
  const cachedData = readCache(cache);
  const source = `(function (module, exports, require) {${readFileSync(filename, 'latin1')}\n})`;
  const script = new Script(source, { filename, cachedData });
  const module = { exports: {} as Library };
  script.runInThisContext()(module, module.exports, require);
  if (cachedData === undefined || script.cachedDataRejected) {
    writeCache(cache, () => {
      warmUp(module.exports);
      return script.createCachedData();
    });
  }
  return module.exports;
}
