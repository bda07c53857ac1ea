// The program behind `npm run faults:real`: plants each fault in a subject of another name, and looks for a library's scene
// in which it is then wrong, against Chromium, with our side and a draw named.
import { parseArgs } from 'node:util';
import { globSync } from 'tinyglobby';
import createExactContext from '../../../rasterizer/index.ts';
import type { Reference } from '../../../reference/reference.ts';
import type { Frame } from '../../../scene/frame.ts';
import { loadScene } from '../../../scene/loading/load.ts';
import { record } from '../../../scene/recording/record.ts';
import { sceneOf } from '../../../scene/recording/replay.ts';
import { render } from '../../../scene/render.ts';
import type { CreateContext, Scene } from '../../../scene/scene.ts';
import { withSession } from '../../validate/session.ts';
import { validate } from '../../validate/validate.ts';
import { FAULTS } from './faults.ts';
import { plant } from './plant.ts';
import { REAL_FAULTS } from './real-faults.ts';
import { changed } from './subjects.ts';

const { values } = parseArgs({ options: { filter: { type: 'string', default: '' } } });
const faults = REAL_FAULTS.filter(({ name }) => new RegExp(values.filter).test(name));
if (faults.length === 0) throw new Error(`No fault matches ${values.filter}.`);
const paths = globSync('examples/libraries/*.ts', { ignore: '**/*.test.ts' }).sort();

await withSession({ reference: 'chromium' }, async ({ reference: chromium, options }) => {
  // What the reference is asked does not depend on the subject, so it draws each recording once.
  const answers = new Map<string, Promise<Frame>>();
  const draw: Reference['draw'] = (recording) => {
    const key = `${recording.name} ${recording.calls.length}`;
    return answers.get(key) ?? answers.set(key, chromium.draw(recording)).get(key)!;
  };
  const reference = { ...chromium, draw };
  console.log(`Planting ${faults.length} faults. Reference: ${reference.driver}`);
  const recorded = new Map<string, { scene: Scene; frame: Frame }>();
  async function recordedFrom(path: string): Promise<{ scene: Scene; frame: Frame }> {
    if (!recorded.has(path)) {
      const scene = await loadScene(path);
      const capabilities = reference.capabilities[scene.webgl2 ? 'webgl2' : 'webgl1'];
      const { recording, frame } = await record(scene, createExactContext, { capabilities });
      recorded.set(path, { scene: sceneOf(recording), frame });
    }
    return recorded.get(path)!;
  }

  /** Nothing unless it is caught there. */
  async function catchIn(path: string, createContext: CreateContext): Promise<string | undefined> {
    const { scene, frame } = await recordedFrom(path);
    if (Buffer.from((await render(scene, createContext)).color).equals(frame.color)) return undefined;
    const { verdict, violations = [] } = (
      await validate(scene, reference, { ...options, createContext, findCause: false })
    ).comparison;
    const { side, draw, fault } = violations.at(0) ?? {};
    if (verdict === 'wrong' && side === 'ours' && draw !== null) return `${scene.name}, draw ${draw} (${fault})`;
    console.log(`          it changes ${scene.name}, which is ${verdict}`);
    return undefined;
  }

  let caught = 0;
  for (const { name, scene, changes } of faults) {
    const base = changes === undefined ? await plant(FAULTS.find((fault) => fault.name === name)) : createExactContext;
    const subject = changed(base, changes ?? {}, 'another implementation');
    let witness: string | undefined;
    for (const path of paths.toSorted((a, b) => Number(b.includes(scene)) - Number(a.includes(scene))))
      witness ??= await catchIn(path, subject);
    if (witness !== undefined) caught++;
    console.log(witness === undefined ? `SURVIVED  ${name}` : `caught    ${name}: ${witness}`);
  }
  console.log(`${caught} of ${faults.length} faults caught`);
  process.exitCode = caught === faults.length ? 0 : 1;
});
