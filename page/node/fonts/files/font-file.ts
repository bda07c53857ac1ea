// One font file, with what its OpenType tables say about it.
import { readTables, type Tables, writeSfnt } from './tables.ts';

/** In ems. Both `ascent` and `descent` are positive. */
export interface VerticalMetrics {
  readonly ascent: number;
  readonly descent: number;
  readonly lineGap: number;
}

export type Range = readonly [least: number, most: number];

/** Values by their OpenType tags: those of a variable font's axes, or of features. */
export type Settings = Readonly<Record<string, number>>;

const REQUIRED_TABLES = ['cmap', 'head', 'hhea', 'hmtx', 'maxp'];
const USE_TYPO_METRICS = 1 << 7;

export class FontFile {
  /** A plain font file, for HarfBuzz. */
  readonly forShaping: Uint8Array;
  /** For Skia, which reads WOFF2 itself. */
  readonly forDrawing: Uint8Array;
  readonly metrics: VerticalMetrics;
  /** The share of the em square that lies above the baseline. */
  readonly emAscent: number;
  /** In ems. */
  readonly xHeight: number;
  readonly isBold: boolean;
  readonly isItalic: boolean;
  readonly axes = new Map<string, Range>();
  readonly features = new Set<string>();

  /** Throws if the file is damaged. `name` is what messages call it. */
  constructor(
    bytes: Uint8Array,
    readonly name: string,
  ) {
    const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    const tables = readTables(file);
    const absent = REQUIRED_TABLES.find((tag) => !tables.has(tag));
    if (absent !== undefined) throw new Error(`it has no ${absent} table`);
    const signature = file.toString('latin1', 0, 4);
    this.forShaping = signature.startsWith('wOF') ? writeSfnt(tables) : file;
    this.forDrawing = signature === 'wOF2' ? file : this.forShaping;

    const head = tables.get('head')!;
    const unitsPerEm = head.readUInt16BE(18);
    if (unitsPerEm < 16) throw new Error(`its em has ${unitsPerEm} units`);
    const metricsAt = (table: Buffer, offset: number): VerticalMetrics => ({
      ascent: table.readInt16BE(offset) / unitsPerEm,
      descent: -table.readInt16BE(offset + 2) / unitsPerEm,
      lineGap: table.readInt16BE(offset + 4) / unitsPerEm,
    });
    const horizontal = metricsAt(tables.get('hhea')!, 4);
    const os2 = (tables.get('OS/2')?.length ?? 0) >= 78 ? tables.get('OS/2') : undefined;
    const typographic = os2 === undefined ? horizontal : metricsAt(os2, 68);
    const selection = os2?.readUInt16BE(62) ?? 0;
    const isEmpty = horizontal.ascent === 0 && horizontal.descent === 0;
    this.metrics = (selection & USE_TYPO_METRICS) !== 0 || isEmpty ? typographic : horizontal;
    const { ascent, descent } = typographic.ascent > 0 && typographic.descent >= 0 ? typographic : this.metrics;
    this.emAscent = ascent + descent > 0 ? ascent / (ascent + descent) : 1;
    this.xHeight = os2 !== undefined && os2.length >= 88 ? os2.readInt16BE(86) / unitsPerEm : 0.5;
    this.isBold = os2 === undefined ? (head.readUInt16BE(44) & 1) !== 0 : os2.readUInt16BE(4) >= 600;
    this.isItalic = (selection & 1) !== 0 || (head.readUInt16BE(44) & 2) !== 0;
    this.#readAxes(tables);
    this.#readFeatures(tables);
  }

  #readAxes(tables: Tables): void {
    const fvar = tables.get('fvar');
    for (let index = 0; fvar !== undefined && index < fvar.readUInt16BE(8); index++) {
      const axis = fvar.subarray(fvar.readUInt16BE(4) + index * fvar.readUInt16BE(10));
      this.axes.set(axis.toString('latin1', 0, 4), [axis.readInt32BE(4) / 65536, axis.readInt32BE(12) / 65536]);
    }
  }

  #readFeatures(tables: Tables): void {
    const gsub = tables.get('GSUB');
    if (gsub === undefined || gsub.length < 10 || gsub.readUInt16BE(6) === 0) return;
    const list = gsub.subarray(gsub.readUInt16BE(6));
    for (let index = 0; index < list.readUInt16BE(0); index++) {
      this.features.add(list.toString('latin1', 2 + 6 * index, 6 + 6 * index));
    }
  }
}

/** A file at one size, and at one point of its axes if it is variable. */
export interface SizedFont {
  readonly file: FontFile;
  /** In pixels. */
  readonly size: number;
  readonly variations: Settings;
  readonly features: Settings;
  readonly metrics: VerticalMetrics;
  readonly isSyntheticBold: boolean;
  readonly isSyntheticItalic: boolean;
}
