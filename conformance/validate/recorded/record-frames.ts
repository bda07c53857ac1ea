// The program behind `npm run record-frames`. It writes nothing unless headless-gl drew every case.
import pMap from 'p-map';
import { openReference } from '../../../reference/open.ts';
import { catalogue } from '../../suites/catalogue/index.ts';
import { CASES_IN_FLIGHT } from '../../suites/run.ts';
import { validate } from '../validate.ts';
import { RECORDED_FRAMES, saveRecordedReference } from './recorded-reference.ts';

const reference = await openReference();
try {
  console.log(`Drawing ${catalogue.length} cases on ${reference.driver}`);
  // Besides its own recording, a case that differs needs those that the checker derives from it.
  const drawn: Parameters<typeof saveRecordedReference>[2] = [];
  const draw: typeof reference.draw = async (recording) => {
    const frame = await reference.draw(recording);
    drawn.push({ recording, frame });
    return frame;
  };
  await pMap(
    catalogue,
    async (scene) => {
      const { reference: frame, comparison } = await validate(scene, { ...reference, draw });
      if (frame === null) throw new Error(`headless-gl did not draw ${scene.name}: ${comparison.reason}`);
    },
    { concurrency: CASES_IN_FLIGHT },
  );
  drawn.sort((one, other) => (one.recording.name < other.recording.name ? -1 : 1));
  await saveRecordedReference(RECORDED_FRAMES, reference, drawn);
  console.log(`Wrote their frames to ${RECORDED_FRAMES}`);
} finally {
  await reference.close();
}
