import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { TYPE_NAMES } from '../kit/attributes.ts';
import { INDEX_TYPES, METHODS, MODES, RESTART } from '../kit/draw-call.ts';
import { QUERY_TARGETS } from '../kit/query.ts';
import { times } from '../kit/random.ts';
import { BLEND_EQUATIONS, BLEND_FACTORS, COMPARISONS, FACES, SETTING_NAMES, STENCIL_OPS } from '../kit/state.ts';
import { FILTERS, WRAPS } from '../kit/texture.ts';
import { fuzzPlan } from './index.ts';
import { COLOR_SOURCES, EFFECTS } from './shaders.ts';

const plans = times(1000, fuzzPlan);
const draws = plans.flatMap(({ steps }) => steps.filter((step) => 'call' in step));

function reaches(expected, pick) {
  const seen = new Set(draws.flatMap(pick));
  assert.equal(
    expected.filter((value) => !seen.has(value)),
    [],
  );
}

const pairs = (left, right) => left.flatMap((a) => right.map((b) => `${a} ${b}`));

test('a seed always gives the same plan, and no two seeds do', () => {
  for (const seed of [999, 0, 417]) assert.equal(fuzzPlan(seed), plans[seed]);
  assert.is(new Set([...plans, fuzzPlan(0x100000000)].map((plan) => JSON.stringify(plan))).size, plans.length + 1);
});

test('a plan survives JSON', () => {
  for (const plan of plans.slice(0, 200)) assert.equal(JSON.parse(JSON.stringify(plan)), plan);
});

test('every mode meets every call, and restarts with every index type', () => {
  reaches(pairs(MODES, METHODS), ({ call }) => `${call.mode} ${call.method}`);
  reaches(pairs(MODES, INDEX_TYPES), ({ call }) =>
    call.indices?.includes(RESTART) ? `${call.mode} ${call.indexType}` : [],
  );
});

test('every state comes up, with each of its enums', () => {
  reaches(pairs(MODES, SETTING_NAMES), ({ call, state }) => pairs([call.mode], Object.keys(state)));
  reaches(COMPARISONS, ({ state }) => state.depth);
  reaches(COMPARISONS, ({ state }) => state.stencil?.back?.test);
  for (const outcome of ['fail', 'depthFail', 'pass']) reaches(STENCIL_OPS, ({ state }) => state.stencil?.[outcome]);
  reaches(FACES, ({ state }) => state.cull);
  reaches([...BLEND_FACTORS, ...BLEND_EQUATIONS], ({ state }) => state.blend?.color);
  reaches(pairs(FILTERS, WRAPS), ({ texture }) => `${texture?.filter} ${texture?.wrapT}`);
  reaches(QUERY_TARGETS, ({ query }) => query);
  assert.ok(plans.some(({ steps }) => steps.slice(1).some((step) => 'clear' in step)));
});

test('every attribute format and every kind of shader comes up', () => {
  reaches(pairs(TYPE_NAMES, [true, false]), ({ attributes: { tint } }) => `${tint.type} ${tint.normalized}`);
  reaches([0, 1, 2, 3], ({ attributes }) => attributes.tint.divisor);
  reaches([true], ({ attributes }) => 'constant' in attributes.tint);
  reaches(
    pairs(Object.keys(COLOR_SOURCES), Object.keys(EFFECTS)),
    ({ shaders }) => `${shaders.source} ${shaders.effect}`,
  );
  reaches([100, 300, 'ivec4', 'uvec4', true], ({ shaders }) => [shaders.version, shaders.tintType, shaders.flat]);
});

test('vertices lie in front of the eye, behind it and at infinity', () => {
  reaches([1, -1, 0], ({ attributes }) => attributes.position.values.map(([, , , w = 1]) => Math.sign(w)));
});

test('no draw reads past the end of an array', () => {
  for (const { call, attributes } of draws) {
    const { first, count, indices, instances = 1 } = call;
    assert.ok(indices === undefined || first + count <= indices.length);
    const lastVertex = indices === undefined ? first + count - 1 : Math.max(...indices);
    for (const { values, divisor } of Object.values(attributes).filter((attribute) => 'values' in attribute)) {
      assert.ok((divisor ? Math.floor((instances - 1) / divisor) : lastVertex) < values.length);
    }
  }
});

test.run();
