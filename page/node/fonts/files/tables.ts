// Takes the tables out of a TrueType, OpenType, WOFF or WOFF2 file, and puts tables together as a plain font file.
import { brotliDecompressSync, inflateSync } from 'node:zlib';

export type Tables = Map<string, Buffer>;

/** Chromium's limit too. */
const MAX_FONT_BYTES = 128 * 1024 * 1024;

/** WOFF2, section 4.1: the tags that a directory gives by their number. */
const WOFF2_TAGS = (
  'cmap,head,hhea,hmtx,maxp,name,OS/2,post,cvt ,fpgm,glyf,loca,prep,CFF ,VORG,EBDT,EBLC,gasp,hdmx,kern,LTSH,PCLT,' +
  'VDMX,vhea,vmtx,BASE,GDEF,GPOS,GSUB,EBSC,JSTF,MATH,CBDT,CBLC,COLR,CPAL,SVG ,sbix,acnt,avar,bdat,bloc,bsln,cvar,' +
  'fdsc,feat,fmtx,fvar,gvar,hsty,just,lcar,mort,morx,opbd,prop,trak,Zapf,Silf,Glat,Gloc,Feat,Sill'
).split(',');

/** Throws if the file is damaged. The outlines of a WOFF2 file are left out, since only Skia needs and unpacks them. */
export function readTables(file: Buffer): Tables {
  const signature = file.toString('latin1', 0, 4);
  if (signature === 'wOF2') return readWoff2(file);
  if (signature === 'wOFF') return readWoff(file);
  if (signature === 'ttcf') return readSfnt(file, file.readUInt32BE(12));
  if (['\0\x01\0\0', 'OTTO', 'true'].includes(signature)) return readSfnt(file, 0);
  throw new Error('it is no TrueType, OpenType, WOFF or WOFF2 file');
}

function part(file: Buffer, start: number, length: number): Buffer {
  if (start + length > file.length) throw new RangeError();
  return file.subarray(start, start + length);
}

function checkSize(lengths: number[]): number {
  const total = lengths.reduce((sum, length) => sum + length, 0);
  if (total > MAX_FONT_BYTES) throw new Error(`it unpacks to ${total} bytes, and the limit is ${MAX_FONT_BYTES}`);
  return total;
}

function readSfnt(file: Buffer, start: number): Tables {
  const entries = Array.from({ length: file.readUInt16BE(start + 4) }, (_, i) => part(file, start + 12 + 16 * i, 16));
  checkSize(entries.map((entry) => entry.readUInt32BE(12)));
  return new Map(
    entries.map((entry) => [entry.toString('latin1', 0, 4), part(file, entry.readUInt32BE(8), entry.readUInt32BE(12))]),
  );
}

function readWoff(file: Buffer): Tables {
  const entries = Array.from({ length: file.readUInt16BE(12) }, (_, index) => part(file, 44 + 20 * index, 20));
  checkSize(entries.map((entry) => entry.readUInt32BE(12)));
  return new Map(
    entries.map((entry) => {
      const stored = part(file, entry.readUInt32BE(4), entry.readUInt32BE(8));
      const length = entry.readUInt32BE(12);
      const table = stored.length < length ? inflateSync(stored, { maxOutputLength: length }) : stored;
      return [entry.toString('latin1', 0, 4), table];
    }),
  );
}

function readWoff2(file: Buffer): Tables {
  let position = 48;
  const readBase128 = (): number => {
    let value = 0;
    do value = value * 128 + (file.readUInt8(position) & 127);
    while (file[position++] >= 128);
    return value;
  };
  const entries = Array.from({ length: file.readUInt16BE(12) }, () => {
    const flags = file.readUInt8(position++);
    const tag = WOFF2_TAGS[flags & 63] ?? file.toString('latin1', position, (position += 4));
    const isTransformed = flags >> 6 !== (tag === 'glyf' || tag === 'loca' ? 3 : 0);
    const original = readBase128();
    return { tag, isTransformed, original, stored: isTransformed ? readBase128() : original };
  });
  checkSize(entries.map(({ original }) => original));
  const maxOutputLength = checkSize(entries.map(({ stored }) => stored));
  const data = brotliDecompressSync(part(file, position, file.readUInt32BE(20)), { maxOutputLength });
  const tables: Tables = new Map();
  let offset = 0;
  for (const { tag, isTransformed, original, stored } of entries) {
    const table = part(data, offset, stored);
    offset += stored;
    if (!isTransformed) tables.set(tag, table);
    else if (tag === 'hmtx') tables.set(tag, withoutSideBearings(table, original));
  }
  return tables;
}

/** A transformed `hmtx` table starts with a byte of flags and the advances, which are all that shaping needs. */
function withoutSideBearings(transformed: Buffer, length: number): Buffer {
  const table = Buffer.alloc(length);
  for (let glyph = 0; 4 * glyph + 2 <= length && 2 * glyph + 3 <= transformed.length; glyph++) {
    table.writeUInt16BE(transformed.readUInt16BE(1 + 2 * glyph), 4 * glyph);
  }
  return table;
}

/** Neither HarfBuzz nor FreeType reads the checksums, so they stay zero. */
export function writeSfnt(tables: Tables): Buffer {
  const directory = Buffer.alloc(12 + 16 * tables.size);
  directory.write(tables.has('CFF ') || tables.has('CFF2') ? 'OTTO' : '\0\x01\0\0', 'latin1');
  directory.writeUInt16BE(tables.size, 4);
  const parts: Buffer[] = [directory];
  let offset = directory.length;
  for (const [index, tag] of [...tables.keys()].sort().entries()) {
    const table = tables.get(tag)!;
    const padding = Buffer.alloc(-table.length & 3);
    directory.write(tag, 12 + 16 * index, 'latin1');
    directory.writeUInt32BE(offset, 20 + 16 * index);
    directory.writeUInt32BE(table.length, 24 + 16 * index);
    parts.push(table, padding);
    offset += table.length + padding.length;
  }
  return Buffer.concat(parts);
}
