import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { recorder } from './builder/recorder.ts';
import {
  block,
  buildRoutine,
  countUp,
  createMemory,
  Float4,
  instantiate,
  Int,
  Int4,
  Pointer,
  subroutine,
  transpose,
  Variable,
  when,
} from './index.ts';
import { INSTRUCTIONS } from './instructions.ts';

const memory = createMemory(1);
const words = new Int32Array(memory.buffer);
const floats = new Float32Array(memory.buffer);
const compile = (body) => instantiate(buildRoutine('test', body), memory);

test('a fused multiply-add rounds once', () => {
  const a = Math.fround(1 + 2 ** -12);
  floats.fill(a, 0, 4);
  compile((address) => {
    const x = Pointer.toConstant(address).loadVector().asFloat4();
    Pointer.to(address).at(16).store(x.fusedMulAdd(x, -1));
    Pointer.to(address).at(32).store(x.mul(x).sub(1));
  })(0);
  assert.equal([floats[7], floats[11]], [2 ** -11 + 2 ** -24, 2 ** -11]);
});

test('transpose, gather and subroutines move the right lanes', () => {
  words.set(Array.from({ length: 16 }, (_, i) => i));
  compile((address) => {
    const source = Pointer.toConstant(address);
    const columns = transpose([0, 16, 32, 48].map((offset) => source.at(offset).loadVector()));
    const [sum, , difference] = subroutine('both', [columns[3], columns[1]], Int4, (a, b) => [a.add(b), a, a.sub(b)]);
    [sum, difference, source.gather(Int4.of(60, 0, 8, 4)), Float4.of(0.5, 1.5, -2.5, 7.75).roundSmallToInt()].forEach(
      (value, i) =>
        Pointer.to(address)
          .at(64 + 16 * i)
          .store(value),
    );
  })(0);
  assert.equal([...words.subarray(16, 32)], [4, 12, 20, 28, 2, 2, 2, 2, 15, 0, 2, 1, 0, 2, -2, 8]);
});

test('routines share a subroutine, which is built again only for other results', () => {
  let builds = 0;
  const resultOf = (position) => {
    const inner = (x) => subroutine('plus seven', [x], Int4, (y) => [y.add(7)])[0];
    const body = (x) => (builds++, [inner(x), x.mul(3)]);
    return compile((x) => subroutine('shared', [x.splat()], Int4, body)[position].lane(0))(10);
  };
  assert.equal([0, 1, 0, 1].map(resultOf), [17, 30, 17, 30]);
  assert.is(builds, 2);
});

test('fences in a long stretch with many live values change no result', () => {
  const starts = Array.from({ length: 40 }, (_, i) => i);
  const mixed = (values, step) => starts.reduce((all) => all.map((one, i) => step(one, all.at(i - 1))), values);
  const routine = compile((x) => {
    const values = mixed(
      starts.map((start) => x.splat().add(start)),
      (one, other) => one.mul(3).xor(other),
    );
    return values.reduce((sum, value) => sum.add(value)).lane(2);
  });
  const expected = mixed(
    starts.map((start) => 5 + start),
    (one, other) => Math.imul(one, 3) ^ other,
  );
  assert.is(
    routine(5),
    expected.reduce((sum, value) => (sum + value) | 0),
  );
});

test('a value cannot leave its region', () => {
  const escape = (address) => {
    let loaded;
    when(address, () => (loaded = Pointer.to(address).loadInt()));
    return loaded;
  };
  assert.throws(() => compile(escape), /outside the region/);
});

test('constant folding gives what the instruction gives', () => {
  const lane = fc.oneof(
    fc.integer(),
    fc.integer({ min: -3, max: 40 }),
    fc.constantFrom(0x3f800000, 0x7f800000, 1 << 31),
  );
  const samples = fc.sample(fc.array(lane, { minLength: 3, maxLength: 3 }), { seed: 1, numRuns: 40 });
  for (const { name, fold } of Object.values(INSTRUCTIONS)) {
    if (fold === undefined) continue;
    const unary = /eqz|splat|\.not|abs|neg|trunc|convert|ceil|floor|sqrt/.test(name);
    const arity = unary ? 1 : name.includes('select') ? 3 : 2;
    const isScalar = (i) => /^(i32\.|select)|splat/.test(name) || (i === 1 && /\.sh/.test(name));
    const build = (values) => {
      const operands = values.slice(0, arity).map((value, i) => (isScalar(i) ? value : value.splat()).node);
      const node = recorder().operation(name, operands);
      return node.type === 'i32' ? new Int(node) : new Int4(node).lane(2);
    };
    const run = compile((a, b, c) => build([a, b, c]));
    const canonical = (bits) =>
      name.startsWith('f32') && (bits & 0x7fffffff) > 0x7f800000 && bits !== -1 ? NaN : bits;
    compile(() => {
      for (const values of samples) {
        const folded = build(values.map((value) => Int.of(value))).known;
        assert.ok(Object.is(canonical(folded), canonical(run(...values))), `${name} ${values}`);
      }
    });
  }
});

test('random structured programs compute what JavaScript computes', () => {
  const slot = fc.nat(3);
  const { statements } = fc.letrec((tie) => ({
    statements: fc.array(tie('statement'), { minLength: 1, maxLength: 5 }),
    statement: fc.oneof(
      { maxDepth: 4 },
      fc.tuple(fc.constant('assign'), slot, slot, slot, fc.nat(9)),
      fc.tuple(fc.constant('copy'), slot, slot),
      fc.tuple(fc.constant('leave'), slot),
      fc.tuple(fc.constant('if'), slot, tie('statements'), tie('statements')),
      fc.tuple(fc.constant('loop'), slot, tie('statements')),
      fc.tuple(fc.constant('block'), tie('statements')),
    ),
  }));
  /** Returns false once the enclosing block is left. */
  const interpret = (list, v) =>
    list.every(([kind, a, b, c, d]) => {
      if (kind === 'assign') v[a] = (Math.imul(v[b], 3) + v[c] + d) | 0;
      if (kind === 'copy') v[a] = v[b];
      if (kind === 'leave') return (v[a] & 3) !== 0;
      if (kind === 'if') return interpret(v[a] & 1 ? b : c, v);
      if (kind === 'loop') return [0, 1, 2].every((i) => ((v[a] ^= i), interpret(b, v)));
      if (kind === 'block') interpret(a, v);
      return true;
    });
  const build = (list, v, leave) =>
    list.forEach(([kind, a, b, c, d]) => {
      if (kind === 'assign') v[a].value = v[b].value.mul(3).add(v[c].value).add(d);
      if (kind === 'copy') v[a].value = v[b].value;
      if (kind === 'leave') leave(v[a].value.and(3).isZero());
      if (kind === 'if')
        when(
          v[a].value.and(1),
          () => build(b, v, leave),
          () => build(c, v, leave),
        );
      if (kind === 'loop') countUp(0, 3, 1, (i) => ((v[a].value = v[a].value.xor(i)), build(b, v, leave)));
      if (kind === 'block') block((inner) => build(a, v, inner));
    });
  fc.assert(
    fc.property(statements, fc.integer(), fc.integer(), (program, x, y) => {
      const expected = [x, y, 5, 6];
      interpret(program, expected);
      compile((first, second) => {
        const variables = [first, second, Int.of(5), Int.of(6)].map((value) => new Variable(value));
        block((leave) => build(program, variables, leave));
        variables.forEach((variable, i) => Pointer.to(Int.of(4 * i)).store(variable.value));
      })(x, y);
      assert.equal([...words.subarray(0, 4)], expected);
    }),
    { seed: 2, numRuns: 500 },
  );
});

test.run();
