// Prints a line with a hash for each scene of the catalogue, of both fuzz families and of the family of NaNs.
// Every machine must print the same. `npm run hashes` runs it from the built package.
import { parseArgs } from 'node:util';
import createContext from '../../../rasterizer/index.ts';
import { record } from '../../../scene/recording/record.ts';
import { catalogue } from '../catalogue/index.ts';
import { fuzzScene, imageScene } from '../fuzz/index.ts';
import { times } from '../kit/random.ts';
import { shardOf } from '../shard.ts';
import { hashOfFrame } from './frame-hash.ts';
import { notFiniteScenes } from './not-finite/index.ts';

const SEEDS = 200;

const { filter, shard } = parseArgs({
  options: { filter: { type: 'string', default: '' }, shard: { type: 'string', default: '1/1' } },
}).values;
const [index, count] = shard.split('/').map(Number);

const scenes = [
  ...catalogue,
  ...times(SEEDS, (at) => fuzzScene(at + 1)),
  ...times(SEEDS, (at) => imageScene(at + 1)),
  ...notFiniteScenes(),
];
const chosen = shardOf(
  scenes.filter(({ name }) => new RegExp(filter).test(name)),
  { index, count },
);
if (chosen.length === 0) throw new RangeError(`No scene in shard ${shard} matches /${filter}/.`);

for (const scene of chosen) console.log(hashOfFrame((await record(scene, createContext)).frame), scene.name);
