import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { logOf, withPage } from '../fixtures/pages.ts';
import { installRandom } from './random.ts';

const run = async (script, milliseconds = 0, options) =>
  (await logOf(`<script>${script}</script>`, milliseconds, options)).log;

const failureOf = (promise) =>
  promise.then(
    () => assert.unreachable('It must fail.'),
    (error) => error.message,
  );

test('frames come 60 times a second, and timers at their times and in their order', async () => {
  const log = await run(
    `const at = (name) => () => log(name + ' ' + performance.now().toFixed(1));
    requestAnimationFrame(function frame(time) { log('frame ' + time.toFixed(1)); requestAnimationFrame(frame); });
    cancelAnimationFrame(requestAnimationFrame(at('never')));
    setTimeout(at('b'), 20); setTimeout(at('c'), 20); setTimeout(at('a'), 5); clearTimeout(setTimeout(at('never'), 1));
    const interval = setInterval(at('every'), 22); setTimeout(() => clearInterval(interval), 45);`,
    70,
  );
  const frames = ['frame 33.3', 'every 44.0', 'frame 50.0', 'frame 66.7'];
  assert.equal(log, ['a 5.0', 'frame 16.7', 'b 20.0', 'c 20.0', 'every 22.0', ...frames]);
});

test('steps of a sixtieth of a second show one frame each', async () => {
  const html = '<script>frames = 0; (function next() { requestAnimationFrame(() => (frames++, next())) })()</script>';
  await withPage(html, async (page) => {
    for (let step = 1; step <= 200; step++) {
      await page.advance(1000 / 60);
      assert.is(page.window.frames, step);
    }
  });
});

test('a chain of timers lets time go on from the seventh', async () => {
  const log = await run(`(function next() { setTimeout(() => (log(performance.now()), next())) })()`, 8);
  assert.equal(log, [0, 0, 0, 0, 0, 0, 4, 8]);
});

test('a loop that waits for the clock ends, and frames still come', async () => {
  const log = await run(
    `setInterval(() => { for (const end = Date.now() + 20; Date.now() < end; ); }, 10);
    requestAnimationFrame(() => log(performance.now() >= 30));`,
    100,
  );
  assert.equal(log, [true]);
});

test('dates and locales do not depend on the machine', async () => {
  const zone = process.env.TZ;
  process.env.TZ = 'Asia/Kolkata';
  try {
    const log = await run(
      `setTimeout(() => log(Date(), new Date().toLocaleString().replace(/\\s/g, ' '), new Intl.DateTimeFormat().format()), 61000);
      const texts = ['2020-03-04', '2020-03-04T05:06', 'March 4, 2020 5:06', '2020-03-04T05:06+01:00', '3/4/2020'];
      log(...texts.map((text) => new Date(text).toISOString()), new Date(2020, 2, 4, 5).toISOString());
      class Later extends Date {}
      log(new Later().getHours(), new Later() instanceof Later, (1234.5).toLocaleString('xx'), (1234.5).toLocaleString('de'));`,
      61000,
    );
    const times = ['00:00', '05:06', '05:06', '04:06', '00:00', '05:00'].map((time) => `2020-03-04T${time}:00.000Z`);
    const now = ['Wed Jan 01 2025 12:01:01 GMT+0000 (Coordinated Universal Time)', '1/1/2025, 12:01:01 PM', '1/1/2025'];
    assert.equal(log, [...times, 12, true, '1,234.5', '1.234,5', ...now]);
  } finally {
    if (zone === undefined) delete process.env.TZ;
    else process.env.TZ = zone;
  }
});

test('random numbers repeat from page to page, and are spread evenly', async () => {
  const script = `const counts = Array(8).fill(0);
    for (let i = 0; i < 80000; i++) counts[Math.floor(8 * Math.random())]++;
    log(counts, crypto.randomUUID(), [...crypto.getRandomValues(new Uint16Array(4))]);`;
  const [counts, id, words] = await run(script);
  assert.equal(await run(script), [counts, id, words]);
  // Four standard deviations.
  for (const count of counts) assert.ok(Math.abs(count - 10000) < 375);
  assert.match(id, /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  assert.is(new Set(words).size, 4);
});

test("a page's first random number is the generator's first, as it is in a browser with the same clock", async () => {
  const bare = { Math: {}, crypto: {} };
  installRandom(bare, 0);
  assert.equal(await run('log(Math.random())'), [bare.Math.random()]);
});

test('a page that keeps itself busy at one moment is told that it never settles', async () => {
  const script = `(function again() { import('data:text/javascript,').then(again) })()`;
  assert.match(await failureOf(run(script)), /never settles: at 0 ms .* an import\(\)/);
});

test('so is one whose tasks multiply until its time is up', async () => {
  const script = '(function again() { setTimeout(again); setTimeout(again); })()';
  assert.match(await failureOf(run(script, 1000, { timeout: 0.3 })), /never settles.* a timer.*raise --timeout/);
});

const LOOPS = {
  'a script': '\nfor (;;);',
  'a frame': 'requestAnimationFrame(() => {\nfor (;;); })',
  microtasks: '(async () => {\nfor (;;) await 0; })()',
};

for (const [where, script] of Object.entries(LOOPS)) {
  test(`an endless loop in ${where} is ended, with its line`, async () => {
    assert.match(await failureOf(run(script, 20, { timeout: 0.5 })), /loops for ever.*index\.html:2\./);
    assert.equal(await run('log(1)'), [1]);
  });
}

test.run();
