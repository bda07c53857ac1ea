// The digest in a baseline names the cause of a failure, and does nothing else.
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { corner, painter } from '../../inspector/fixtures/outcomes.mjs';
import { cover, texture } from '../../inspector/fixtures/scenes.mjs';
import createContext from '../../rasterizer/index.ts';
import { decodePng, encodePng } from '../../support/image/png.ts';
import { withText } from '../../support/image/png-structure.ts';
import { captureOf } from './capture.ts';
import { describeChanges, verify } from './verify.ts';

const top = mkdtempSync(join(tmpdir(), 'exact-gl-'));
const baseline = join(top, 'a.png');
test.before.each(() => rmSync(baseline, { force: true }));
test.after(() => rmSync(top, { recursive: true }));

function check(draw, write = 'none') {
  const gl = createContext(8, 8, { createWebGL2Context: true });
  draw(gl);
  const result = verify('a', captureOf(gl), { dir: top, out: join(top, 'out'), tolerance: {}, write });
  gl.getExtension('STACKGL_destroy_context').destroy();
  return result;
}

/** `pick` gives its first value for the baseline. */
function causesOf(draw) {
  check((gl) => draw(gl, (first) => first), 'all');
  return describeChanges(check((gl) => draw(gl, (_, second) => second)).changes);
}

const ROUGH = 'uniform float roughness;\nvoid main() { color = vec4(roughness); }';
const rough = (roughness) => (gl) => cover(gl, ROUGH, { roughness });

test('a failure names the uniform, the line, the data or the draw', () => {
  assert.equal(
    causesOf((gl, pick) => rough(pick(0.4, 0.5))(gl)),
    ['Changed: uniform roughness of draw 0 was 0.4 and is 0.5'],
  );
  assert.equal(
    causesOf((gl, pick) => cover(gl, `void main() {\ncolor = vec4(${pick(0, 1)});\n}`)),
    ['Changed: the fragment shader of draw 0 differs at line 3, which is "color = vec4(1);"'],
  );
  assert.not.match(readFileSync(baseline, 'latin1'), 'color');
  const shown = (gl, pick) => (
    texture(gl, 1, () => [pick(1, 2), 0, 0, 0]),
    cover(gl, 'uniform sampler2D map; void main() { color = texture(map, uv); }')
  );
  assert.equal(causesOf(shown), ['Changed: texture map of draw 0 has other contents']);
  assert.equal(
    causesOf((gl, pick) => (rough(1)(gl), pick(true, false) && painter(gl)(corner(), [1, 0, 0, 1]))),
    ['Changed: draw 1 (TRIANGLES of 3 vertices) was removed'],
  );
});

test('data counts as it was at its draw, though it is replaced or deleted afterwards', () => {
  const causes = causesOf((gl, pick) => {
    const paint = painter(gl);
    paint(corner().with(0, [pick(-1, 0), -1, 0, 1]));
    paint(corner().map(([x, y]) => [0.25 * x + 0.75, 0.25 * y + 0.75, 0, 1]));
    gl.deleteBuffer(gl.getParameter(gl.ARRAY_BUFFER_BINDING));
  });
  assert.equal(causes, ['Changed: attribute position of draw 0 has other contents']);
});

test('what was cleared away before the picture is no cause', () => {
  const causes = causesOf((gl, pick) => {
    rough(pick(0, 1))(gl);
    gl.clear(gl.COLOR_BUFFER_BIT);
    rough(pick(0.25, 0.75))(gl);
  });
  assert.equal(causes, ['Changed: uniform roughness of draw 1 was 0.25 and is 0.75']);
});

test('other draws that give the same picture pass, and leave the file alone', () => {
  check(rough(1), 'all');
  const [bytes, { mtimeMs }] = [readFileSync(baseline), statSync(baseline)];
  for (const write of ['none', 'all']) assert.is(check(rough(2), write).status, 'passed');
  assert.ok(readFileSync(baseline).equals(bytes) && statSync(baseline).mtimeMs === mtimeMs);
});

test('a baseline with no digest, or a damaged one, passes and fails as any other', () => {
  check(rough(1), 'all');
  const bare = encodePng(decodePng(readFileSync(baseline), 'a'));
  for (const png of [bare, withText(bare, 'exact-gl draws 1', 'AAAA'), withText(bare, 'exact-gl draws 1', '')]) {
    writeFileSync(baseline, png);
    assert.is(check(rough(1), 'all').status, 'passed');
    const { status, changes } = check(rough(0.5));
    assert.equal([status, changes], ['changed', undefined]);
    assert.ok(readFileSync(baseline).equals(png));
  }
});

test('the digest of very many draws stays small, and still names a late change', () => {
  const causes = causesOf((gl, pick) => {
    const program = cover(
      gl,
      'uniform mat4 noise; uniform float level; void main() { color = level + 0.001 * noise[3]; }',
    );
    for (let draw = 1; draw <= 8000; draw++) {
      gl.uniformMatrix4fv(
        gl.getUniformLocation(program, 'noise'),
        false,
        Array.from({ length: 16 }, (_, at) => ((draw * 7919) % 10007) / (at + 10007)),
      );
      gl.uniform1f(gl.getUniformLocation(program, 'level'), draw === 8000 ? pick(0, 1) : draw / 8001);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    }
  });
  assert.equal(causes, ['Changed: uniform level of draw 8000 was 0 and is 1']);
  assert.ok(statSync(baseline).size < 65_000);
});

test.run();
