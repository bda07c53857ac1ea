// What one side's textures and buffers hold at each point of a scene, put together from its calls and its measurements.
import type { Value } from '../../../scene/recording/recording.ts';
import type { Contents } from '../script/buffers.ts';
import type { TexelsStep } from '../script/steps.ts';
import type { Image } from '../script/textures.ts';
import type { MeasuredStep, Measurement, Words } from './measure.ts';
import { arrayFor, channelsOf, packingOf, type Texels, unpacked } from './packing.ts';

/** The versions that lead from `known` to `wanted`, in order. All of them, if `known` is not among them. */
function versionsBetween<Version extends { previous?: Version }>(
  known: Version | undefined,
  wanted: Version,
): Version[] {
  const versions: Version[] = [];
  for (let at: Version | undefined = wanted; at !== undefined && at !== known; at = at.previous) versions.push(at);
  return versions.reverse();
}

/** One version of each object is kept. So what it returns holds only until it is asked for another of the same object. */
export class Inputs {
  readonly #measurement: Measurement;
  readonly #webgl2: boolean;
  readonly #texels = new Map<Image, { version: TexelsStep; texels: Texels }>();
  readonly #bytes = new Map<Value, { version: Contents; bytes: Uint8Array }>();

  constructor(measurement: Measurement, webgl2: boolean) {
    [this.#measurement, this.#webgl2] = [measurement, webgl2];
  }

  #wordsOf(step: MeasuredStep): Words {
    return this.#measurement.handed.get(step) ?? this.#measurement.made.get(step)!;
  }

  #unpack({ image: { format } }: TexelsStep, words: Uint32Array): Texels {
    return unpacked(words, format, packingOf(format, this.#webgl2));
  }

  wasHanded(step: TexelsStep): boolean {
    return this.#measurement.handed.has(step);
  }

  /** Those of one region, as the side made them. */
  madeIn(step: TexelsStep, region: number): Texels {
    return this.#unpack(step, this.#measurement.made.get(step)![region]);
  }

  /** Of the whole image, by layer, row and column, as the side went on with them. */
  texelsOf(step: TexelsStep): Texels {
    const { image } = step;
    const known = this.#texels.get(image);
    if (known?.version === step) return known.texels;
    const [[width, height, layers], channels] = [image.size, channelsOf(image.format)];
    const texels = known?.texels ?? new (arrayFor(image.format))(channels * width * height * layers);
    // The first version has all texels.
    for (const version of versionsBetween(known?.version, step)) {
      version.regions.forEach(({ layer, box: [x, y, columns, rows] }, at) => {
        const given = this.#unpack(version, this.#wordsOf(version)[at]);
        for (let row = 0; row < rows; row++) {
          const start = channels * ((layer * height + y + row) * width + x);
          texels.set(given.subarray(channels * row * columns, channels * (row + 1) * columns), start);
        }
      });
    }
    this.#texels.set(image, { version: step, texels });
    return texels;
  }

  bytesOf(contents: Contents): Uint8Array {
    const known = this.#bytes.get(contents.buffer);
    const versions = versionsBetween(known?.version, contents);
    if (versions.length === 0) return known!.bytes;
    const bytes = versions[0].previous === undefined ? new Uint8Array(contents.size) : known!.bytes;
    for (const { offset, written } of versions) {
      this.#bytes.delete(contents.buffer);
      if (typeof written === 'function') bytes.set(written(), offset);
      else if (written === undefined) continue;
      else if ('kind' in written) bytes.set(new Uint8Array(this.#wordsOf(written)[0].buffer, 0, written.size), offset);
      else bytes.set(this.bytesOf(written.contents).subarray(written.offset, written.offset + written.size), offset);
    }
    this.#bytes.set(contents.buffer, { version: contents, bytes });
    return bytes;
  }
}
