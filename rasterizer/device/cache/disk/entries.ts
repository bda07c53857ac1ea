// The entries of the cache on disk: one file each, which starts with a checksum of its key and its contents.
// No failure of the file system reaches the caller. An entry that cannot be read is missing, and is made again.
import { isPrivate } from './folder.ts';

export const MAX_BYTES = 128 * 2 ** 20;

const CHECKSUM_BYTES = 32;
/** A file is taken to fill whole blocks of this size. */
const BLOCK_BYTES = 4096;
/** It has a byte for each block that any process has written since the folder was last trimmed. */
const TALLY_FILE = 'exact-gl-tally';
/** Entries, and drafts of them. The folder may hold the user's files too. */
const OWN_FILE = /^exact-gl-[0-9a-f]{64}(\.[0-9a-f-]{36})?$/;

const fs = (): typeof import('node:fs') => process.getBuiltinModule('node:fs');
const crypto = (): typeof import('node:crypto') => process.getBuiltinModule('node:crypto');
const blocksOf = (bytes: number): number => Math.ceil(bytes / BLOCK_BYTES);
const checksumOf = (key: string, contents: Uint8Array): Buffer =>
  crypto().createHash('sha256').update(key).update(contents).digest();

/** SHA-256 in hexadecimal, which is the form of every key. */
export function digestOf(data: string | Uint8Array): string {
  return crypto().hash('sha256', data);
}

/** Undefined if `work` throws. */
function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** It follows no link, and does not wait for a pipe. */
function withFile<Result>(path: string, flags: number, use: (file: number) => Result): Result {
  const { closeSync, constants, openSync } = fs();
  const file = openSync(path, flags | constants.O_NOFOLLOW | constants.O_NONBLOCK, 0o600);
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}

export class Entries {
  /** What may be written between two trims, each of which leaves that much room. */
  private readonly spareBlocks: number;

  constructor(
    private readonly folder: string,
    private readonly maxBytes = MAX_BYTES,
  ) {
    this.spareBlocks = blocksOf(maxBytes / 4);
  }

  read(key: string): Buffer<ArrayBuffer> | undefined {
    const { constants, fstatSync, readFileSync } = fs();
    return attempt(() =>
      withFile(this.pathOf(key), constants.O_RDONLY, (file) => {
        // The open file is checked, and not its path, so it cannot be swapped after the check.
        const stats = fstatSync(file);
        if (!stats.isFile() || !isPrivate(stats) || blocksOf(stats.size) > this.spareBlocks) return undefined;
        const bytes = readFileSync(file);
        const contents = bytes.subarray(CHECKSUM_BYTES);
        return checksumOf(key, contents).equals(bytes.subarray(0, CHECKSUM_BYTES)) ? contents : undefined;
      }),
    );
  }

  /** Other processes see the whole entry or none. `makeContents` is not called if the folder cannot be written to. */
  write(key: string, makeContents: () => Uint8Array): void {
    const { constants, renameSync, unlinkSync, writeFileSync } = fs();
    const draft = `${this.pathOf(key)}.${crypto().randomUUID()}`;
    try {
      withFile(draft, constants.O_WRONLY | constants.O_CREAT | constants.O_EXCL, (file) => {
        const contents = makeContents();
        this.makeRoom(blocksOf(CHECKSUM_BYTES + contents.length));
        for (const part of [checksumOf(key, contents), contents]) writeFileSync(file, part);
      });
      renameSync(draft, this.pathOf(key));
    } catch {
      attempt(() => unlinkSync(draft));
    }
  }

  remove(key: string): void {
    attempt(() => fs().unlinkSync(this.pathOf(key)));
  }

  private pathOf(key: string): string {
    return `${this.folder}/exact-gl-${key}`;
  }

  /** Listing the folder takes long, so the tally says when that is due. Appending to it needs no lock. */
  private makeRoom(blocks: number): void {
    const { constants, fstatSync, truncateSync, writeFileSync } = fs();
    if (blocks > this.spareBlocks) throw new RangeError('The entry is too large.');
    const path = `${this.folder}/${TALLY_FILE}`;
    withFile(path, constants.O_WRONLY | constants.O_CREAT | constants.O_APPEND, (tally) => {
      writeFileSync(tally, new Uint8Array(blocks));
      if (fstatSync(tally).size <= this.spareBlocks) return;
      truncateSync(path, blocks);
      this.trim();
    });
  }

  /** Keeps what was used last. Where the file system does not note reads, that is what was written last. */
  private trim(): void {
    const { lstatSync, readdirSync, unlinkSync } = fs();
    const names = readdirSync(this.folder).filter((name) => OWN_FILE.test(name));
    const files = names.flatMap((name) => {
      const path = `${this.folder}/${name}`;
      const stats = lstatSync(path, { throwIfNoEntry: false });
      return stats ? { path, blocks: blocksOf(stats.size), used: Math.max(stats.atimeMs, stats.mtimeMs) } : [];
    });
    // The tally takes up some room itself.
    let room = blocksOf(this.maxBytes) - this.spareBlocks - blocksOf(this.spareBlocks);
    for (const { path, blocks } of files.sort((a, b) => b.used - a.used)) {
      room -= blocks;
      if (room < 0) attempt(() => unlinkSync(path));
    }
  }
}
