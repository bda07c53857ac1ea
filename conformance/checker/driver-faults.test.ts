// Each known fault of SwiftShader has a small scene that shows it, and excuses nothing else.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { group } from '../suites/catalogue/case.ts';
import { catalogue } from '../suites/catalogue/index.ts';
import { withSession } from '../validate/session.ts';
import { validate } from '../validate/validate.ts';

const FROM = [-1.3193065, -1.2622459, 0, 1.1832986];
const TO = [1.1150336, 1.7140096, 0, 1.5805788];
const along = (part) => FROM.map((from, axis) => from + part * (TO[axis] - from));
const line =
  (ends) =>
  ({ draw }) =>
    draw('LINES', ends, { clip: true, viewport: [8, 8, 48, 48] });
const SCENES = [...catalogue, ...group('line', { cut: line([FROM, TO]), whole: line([along(0.1), along(0.9)]) })];

test('the scenes that show the faults are skipped, each with its fault', () =>
  withSession({ reference: 'chromium' }, async ({ reference, options }) => {
    const judged = async (name) => {
      const scene = SCENES.find((one) => one.name === name);
      return (await validate(scene, reference, { ...options, findCause: false })).comparison;
    };
    for (const [name, fault] of Object.entries({
      'clipping/one-vertex-at-w-zero': 'at w = 0',
      'clipping/lines-behind-the-eye': 'behind the eye',
      'clipping/random-lines': 'too many or too few',
      'line/cut': 'too many or too few',
      'polygon-offset/spares-lines-and-points': 'a polygon offset',
      'mipmaps/offset': 'offset twice',
      'cube-maps/gradients': 'not projected',
    })) {
      const { verdict, reason } = await judged(name);
      assert.is(verdict, 'skipped', `${name}: ${reason}`);
      assert.match(reason, fault);
    }
    assert.is((await judged('line/whole')).verdict, 'allowed');
  }));

test.run();
