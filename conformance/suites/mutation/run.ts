// The program behind `npm run faults`: plants each fault in turn, and looks for a case that is then wrong.
import { parseArgs } from 'node:util';
import type { CreateContext, Scene } from '../../../scene/scene.ts';
import { groupOf } from '../../report/summary.ts';
import { type Options, withSession } from '../../validate/session.ts';
import { validate } from '../../validate/validate.ts';
import { catalogue } from '../catalogue/index.ts';
import { FAULTS } from './faults.ts';
import { plant, plantedSource } from './plant.ts';

const { values } = parseArgs({ options: { filter: { type: 'string', default: '' }, reference: { type: 'string' } } });
const faults = FAULTS.filter(({ name }) => new RegExp(values.filter).test(name));
if (faults.length === 0) throw new Error(`No fault matches ${values.filter}.`);
await Promise.all(faults.map(plantedSource));

await withSession({ reference: values.reference as Options['reference'] }, async ({ reference, options }) => {
  console.log(`Planting ${faults.length} faults. Reference: ${reference.driver}`);
  const control = await plant();
  // A case that throws has not been judged, so it counts for neither copy.
  const verdictOn = (scene: Scene, createContext: CreateContext): Promise<string> =>
    validate(scene, reference, { ...options, createContext, findCause: false }).then(
      ({ comparison }) => comparison.verdict,
      () => 'threw',
    );

  let survivors = 0;
  for (const fault of faults) {
    const faulty = await plant(fault);
    const isLikely = (scene: Scene): number => Number(groupOf(scene.name) === fault.group);
    let witness: Scene | undefined;
    for (const scene of catalogue.toSorted((a, b) => isLikely(b) - isLikely(a))) {
      if ((await verdictOn(scene, faulty)) !== 'wrong') continue;
      if (!['exact', 'allowed'].includes(await verdictOn(scene, control))) continue;
      witness = scene;
      break;
    }
    if (witness === undefined) survivors++;
    console.log(witness === undefined ? `SURVIVED  ${fault.name}` : `caught    ${fault.name}: ${witness.name}`);
  }
  console.log(`${faults.length - survivors} of ${faults.length} faults caught`);
  process.exitCode = survivors === 0 ? 0 : 1;
});
