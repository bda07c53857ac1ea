// A filtered lookup: chooses the levels and the filter, and runs them.
import type { TextureLookup } from '../../shader/environment.ts';
import { FORMATS } from '../../state/formats.ts';
import { Int, Int4, type Pointer, Variable, type Vector, when } from '../../wasm/index.ts';
import { type Filtering, fixedPointFiltering, floatFiltering } from './filter.ts';
import type { Filter, TextureKey } from './key.ts';
import { chooseLevels, type LevelChoice } from './level-of-detail.ts';
import { loadLevel } from './record.ts';

/** Runs one of two pieces of code, and gives its values. */
function either<Part extends Vector>(
  condition: Int,
  then: () => readonly Part[],
  otherwise: () => readonly Part[],
): readonly Part[] {
  // The variables must be declared out here, before the number and type of the values are known.
  const results = [0, 1, 2, 3].map(() => new Variable<Vector>(Int4.of(0)));
  let parts: readonly Part[] = [];
  const keep = (build: () => readonly Part[]) => (): void => {
    parts = build();
    parts.forEach((part, index) => (results[index].value = part));
  };
  when(condition, keep(then), keep(otherwise));
  return parts.map((part, index) => part.with(results[index].value.node));
}

function filterLookup<Part extends Vector>(
  filtering: Filtering<Part>,
  key: TextureKey,
  record: Pointer,
  { coordinates, offset }: TextureLookup,
  { perQuad, minified, level, nextLevel, nextWeight }: LevelChoice,
): Vector[] {
  const { minFilter, magFilter, mipFilter } = key;
  const mixesFilters = minFilter !== magFilter && !perQuad;
  const linearLanes = minFilter === 'linear' ? minified : minified.not();

  const inLevel = (filter: Filter, index: Int | Int4): readonly Part[] => {
    const image = loadLevel(record, index);
    const axes = key.wraps.map((wrap, axis) => ({
      coordinate: coordinates[axis],
      wrap,
      size: image.size[axis],
      offset: offset?.[axis] ?? 0,
    }));
    if (filter === 'nearest') return filtering.nearest(image, axes);
    return filtering.linear(image, axes, mixesFilters ? linearLanes.not() : undefined);
  };

  // A magnified lane has level 0 and no weight on the next, so it may come this way too.
  const inChosenLevels = (filter: Filter): readonly Part[] => {
    if (mipFilter === 'none') return inLevel(filter, Int.of(0));
    const inChosen = (index: Int4): readonly Part[] => inLevel(filter, perQuad ? index.lane(0) : index);
    const color = inChosen(level);
    if (mipFilter === 'nearest') return color;
    const withNext = (): readonly Part[] => filtering.mix(color, inChosen(nextLevel), nextWeight);
    return either(nextWeight.gt(0).signBits(), withNext, () => color);
  };

  if (minFilter === magFilter) return filtering.finish(inChosenLevels(minFilter));
  const withFilter = (filter: Filter) => (): readonly Part[] => {
    const mayMinify = filter === minFilter || (mixesFilters && filter === 'linear');
    return mayMinify ? inChosenLevels(filter) : inLevel(filter, Int.of(0));
  };
  return filtering.finish(either(linearLanes.signBits(), withFilter('linear'), withFilter('nearest')));
}

export function sample(key: TextureKey, record: Pointer, lookup: TextureLookup): Vector[] {
  const format = FORMATS[key.format];
  const choice = chooseLevels(key, record, lookup);
  // The reference's fixed-point path knows no mirroring, and takes one filter for a whole quad.
  const fixedPoint = !key.wraps.includes('mirror') && (choice.perQuad || key.minFilter === key.magFilter);
  return fixedPoint
    ? filterLookup(fixedPointFiltering(format), key, record, lookup, choice)
    : filterLookup(floatFiltering(format), key, record, lookup, choice);
}
