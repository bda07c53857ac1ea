// A filtered lookup: chooses the levels and the filter, and runs them.
import type { LevelOfDetail, TextureLookup } from '../../compiler/environment.ts';
import { Float4, Int, isInWave, type Int4, Pointer, subroutine, type Vector } from '../../compiler/wasm/index.ts';
import { FORMATS } from '../../core/formats/formats.ts';
import { fitsBytes } from '../common/texel-formats.ts';
import { sampleAnisotropically } from './filters/anisotropic.ts';
import type { Filtering } from './filters/filter.ts';
import { fixedPointFiltering } from './filters/fixed-point-filter.ts';
import { floatFiltering } from './filters/float-filter.ts';
import { ifElse } from './filters/if-else.ts';
import type { Filter, TextureKey } from './key.ts';
import { chooseLevels } from './level-of-detail.ts';
import type { LookupProbe } from './lookup-probe.ts';
import { loadLevel } from './record.ts';
import { type SampleRequest, toSampleRequest } from './request.ts';
import { axesOf } from './wrap.ts';

function filterLookup<Part extends Vector>(
  filtering: Filtering<Part>,
  key: TextureKey,
  record: Pointer,
  request: SampleRequest,
): readonly Vector[] {
  const { minFilter, magFilter, mipFilter } = key;
  const { minified, level, nextLevel, nextWeight } = chooseLevels(key, record, request);
  const mixesFilters = minFilter !== magFilter && !request.perQuad;
  const linearLanes = minFilter === 'linear' ? minified : minified.not();

  const inLevel = (filter: Filter, index: Int | Int4): readonly Part[] => {
    const image = loadLevel(key, record, index);
    const axes = axesOf(key, image, request);
    if (filter === 'nearest') return filtering.nearest(image, axes);
    return filtering.linear(image, axes, mixesFilters ? linearLanes.not() : undefined);
  };

  // A magnified lane has level 0 and no weight on the next, so it may come this way too.
  const inChosenLevels = (filter: Filter): readonly Part[] => {
    if (mipFilter === 'none') return inLevel(filter, Int.of(0));
    const isShared = request.perQuad || request.levelIsUniform;
    const inChosen = (index: Int4): readonly Part[] => inLevel(filter, isShared ? index.lane(0) : index);
    const color = inChosen(level);
    if (mipFilter === 'nearest') return color;
    const withNext = (): readonly Part[] => {
      request.probe?.nextLevel(filtering.share(nextWeight));
      return filtering.mix(color, inChosen(nextLevel), nextWeight);
    };
    return ifElse(nextWeight.gt(0).signBits(), withNext, color);
  };

  if (minFilter === magFilter) return filtering.finish(inChosenLevels(minFilter));
  const withFilter = (filter: Filter) => (): readonly Part[] => {
    const mayMinify = filter === minFilter || (mixesFilters && filter === 'linear');
    return mayMinify ? inChosenLevels(filter) : inLevel(filter, Int.of(0));
  };
  return filtering.finish(ifElse(linearLanes.signBits(), withFilter('linear'), withFilter('nearest')));
}

const hasLinearFilter = (key: TextureKey): boolean => key.minFilter === 'linear' || key.magFilter === 'linear';

/** The reference's fixed-point path knows no mirroring and no seams, and takes one filter for a whole quad. */
function filtersBytes(key: TextureKey, { perQuad }: SampleRequest): boolean {
  const isMirrored = key.wraps.includes('mirror') || key.wraps.includes('mirror-once');
  if (!fitsBytes(FORMATS[key.format]) || isMirrored || key.anisotropic) return false;
  return !(key.seamless && hasLinearFilter(key)) && (perQuad || key.minFilter === key.magFilter);
}

function sampleInFloats(
  key: TextureKey,
  record: Pointer,
  lookup: TextureLookup,
  probe?: LookupProbe,
): readonly Vector[] {
  const request = toSampleRequest(key, record, lookup, probe);
  // An explicit level says nothing of the pixel's shape.
  if (key.anisotropic && request.level === undefined) return sampleAnisotropically(key, record, request);
  return filterLookup(floatFiltering(key, request), { ...key, anisotropic: false }, record, request);
}

/** The lookup with each of its values replaced, always in the same order. */
function mapValues(
  { coordinates, reference, lod, offset }: TextureLookup,
  map: (value: Float4) => Float4,
): TextureLookup {
  const optional = (value: Float4 | undefined): Float4 | undefined => (value === undefined ? value : map(value));
  const mapLod = (): LevelOfDetail => {
    if (lod.kind === 'implicit') return { ...lod, bias: optional(lod.bias) };
    return lod.kind === 'explicit'
      ? { ...lod, level: map(lod.level) }
      : { ...lod, dx: lod.dx.map(map), dy: lod.dy.map(map) };
  };
  return { coordinates: coordinates.map(map), reference: optional(reference), lod: mapLod(), offset };
}

/** Filtering in floats takes so much code that all lookups of one kind share a function, unless a wave can cut it up. */
function callSampleInFloats(key: TextureKey, record: Pointer, lookup: TextureLookup): readonly Vector[] {
  const values: Float4[] = [];
  mapValues(lookup, (value) => (values.push(value), value));
  const { coordinates, lod, offset, reference } = lookup;
  const lodKind = lod.kind === 'explicit' && lod.isUniform ? 'uniform' : lod.kind;
  const name = [
    'sample',
    ...Object.values(key),
    lodKind,
    coordinates.length,
    reference && 'shadow',
    values.length,
    offset,
  ].join(' ');
  return subroutine<[Int, ...Float4[]], Float4>(name, [record.address, ...values], Float4, (address, ...parameters) => {
    let next = 0;
    const inner = mapValues(lookup, () => parameters[next++]);
    return sampleInFloats(key, Pointer.toConstant(address), inner).map((channel) => channel.asFloat4());
  });
}

/** The channels that the format has. */
export function sample(key: TextureKey, record: Pointer, given: TextureLookup, probe?: LookupProbe): readonly Vector[] {
  // A bias that is the constant 0 counts as none.
  const unbiased = given.lod.kind === 'implicit' && given.lod.bias?.known === 0;
  const lookup: TextureLookup = unbiased ? { ...given, lod: { kind: 'implicit' } } : given;
  const request = toSampleRequest(key, record, lookup, probe);
  if (filtersBytes(key, request)) {
    return filterLookup(fixedPointFiltering(key, request), key, record, request);
  }
  const isOneTexel = !hasLinearFilter(key) && key.mipFilter !== 'linear' && !key.anisotropic;
  // A shared function can store nothing, and so can have no probe.
  const isShared = !isOneTexel && !isInWave() && probe === undefined;
  return isShared ? callSampleInFloats(key, record, lookup) : sampleInFloats(key, record, lookup, probe);
}
