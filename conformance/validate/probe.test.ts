// The probe is run on our own context with each rule changed in turn, and must find that change and no other.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { DEFAULT_RULES } from '../../rasterizer/core/descriptions/rules.ts';
import createContext from '../../rasterizer/index.ts';
import { openReference } from '../../reference/open.ts';
import { capabilitiesOf } from '../../scene/capabilities.ts';
import { sceneOf } from '../../scene/recording/replay.ts';
import { render } from '../../scene/render.ts';
import { probeRules } from './probe.ts';

function drawingBy(rules) {
  const create = (width, height, options) => createContext(width, height, { ...options, rules });
  const webgl2 = capabilitiesOf(create(1, 1, { createWebGL2Context: true }));
  return { capabilities: { webgl2 }, draw: (recording) => render(sceneOf(recording), create) };
}

const OTHERS = {
  subpixelBits: 5,
  pointAndLineTies: 'even',
  horizontalEdge: 'top',
  polygonOffsetSteps: 1,
  lerpTies: 'even',
  maxLineWidth: 1,
  maxPointSize: 1023,
};

for (const [name, usual] of Object.entries(DEFAULT_RULES)) {
  test(`finds ${name}`, async () => {
    const rules = { ...DEFAULT_RULES, [name]: OTHERS[name] ?? !usual };
    // From 1/2 to 1, floats are one step of 24 bits apart.
    if (rules.floatPolygonOffset) rules.polygonOffsetSteps = 1;
    assert.equal(await probeRules(drawingBy(rules)), rules);
  });
}

test('finds the default rules on Mesa 22, and the same rules every time on any driver', async () => {
  const reference = await openReference({ processes: 1 });
  const found = [await probeRules(reference), await probeRules(reference)];
  await reference.close();
  assert.equal(found[0], reference.driver.includes('llvmpipe (LLVM 15.') ? DEFAULT_RULES : found[1]);
});

test.run();
