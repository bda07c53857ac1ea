// The program behind `npm run record-frames`. It writes nothing unless headless-gl drew every case.
import pMap from 'p-map';
import { openReference } from '../reference/open.ts';
import { catalogue } from './cases/index.ts';
import { RECORDED_FRAMES, saveRecordedReference } from './recorded-reference.ts';
import { CASES_IN_FLIGHT } from './run.ts';
import { validate } from './validate.ts';

const reference = await openReference();
try {
  console.log(`Drawing ${catalogue.length} cases on ${reference.driver}`);
  const drawn = await pMap(
    catalogue,
    async (scene) => {
      const { recording, reference: frame, comparison } = await validate(scene, reference);
      if (frame === null) throw new Error(`headless-gl did not draw ${scene.name}: ${comparison.reason}`);
      return { recording, frame };
    },
    { concurrency: CASES_IN_FLIGHT },
  );
  await saveRecordedReference(RECORDED_FRAMES, reference, drawn);
  console.log(`Wrote their frames to ${RECORDED_FRAMES}`);
} finally {
  await reference.close();
}
