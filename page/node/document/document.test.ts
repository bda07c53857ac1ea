import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { logOf, withPage } from '../../fixtures/pages.ts';

const SHOW_TITLE = '<title>é€</title><script>document.title += compatMode = document.compatMode</script>';
const titleOf = (html) => withPage({ 'index.html': html }, (page) => page.window.document.title);

test('a page reads the same in each encoding that it names', async () => {
  const html = `<!doctype html>\r\n${SHOW_TITLE}`;
  const legacy = Buffer.from(html.replace('<title>é€', '<meta charset="iso-8859-1"><title>é\x80'), 'latin1');
  for (const bytes of [html, `\uFEFF${html}`, Buffer.from(`\uFEFF${html}`, 'utf16le'), legacy]) {
    assert.is(await titleOf(bytes), 'é€CSS1Compat');
  }
  assert.is(await titleOf(SHOW_TITLE), 'é€BackCompat');
});

test('an index.html has the URL of its folder, as routers expect, and its own name in errors', async () => {
  const { log, faults } = await logOf(
    '<script>log(location.href); history.pushState(0, "", "/a"); null.x</script>',
    0,
    {
      query: '?level=2',
    },
  );
  assert.equal(log, ['http://localhost/?level=2']);
  assert.match(faults[0], 'http://localhost/index.html:1:');
});

test('openPage checks its options, and takes a time and a canvas', async () => {
  const html = '<canvas></canvas><canvas id="b"></canvas>';
  const read = (page) => [page.window.performance.now(), page.canvas().id];
  assert.equal(await withPage(html, read, { at: 250, canvas: '#b' }), [250, 'b']);
  assert.match(await withPage(html, read, { viewport: '800x600' }).catch(String), /viewport must be/);
});

test('nothing that a page changes reaches the next', async () => {
  const script = `<script>
    log(localStorage.length, document.cookie);
    const seen = new Set();
    const mark = (holder, name) => {
      if (Object(holder) !== holder || seen.has(holder)) return;
      seen.add(holder);
      if (Object.hasOwn(holder, 'marked')) log(name);
      Reflect.defineProperty(holder, 'marked', { value: true, configurable: true });
    };
    for (const name of Object.getOwnPropertyNames(window).filter((name) => !name.startsWith('_'))) {
      mark(window[name], name);
      mark(window[name]?.prototype, name + '.prototype');
    }
    localStorage.a = document.cookie = 'a=1';
  </script>`;
  await logOf(script);
  assert.equal(await logOf(script), { log: [0, ''], faults: [] });
});

test('a page with sound and pointer lock starts, as it does before a click', async () => {
  const { log, faults } = await logOf(
    `<body><script>
      const audio = new AudioContext();
      const [gain, analyser] = [new GainNode(audio, { gain: 0.5 }), audio.createAnalyser()];
      audio.createOscillator().connect(gain).connect(analyser).connect(audio.destination);
      audio.listener.positionX.setValueAtTime(1, 0).linearRampToValueAtTime(2, 1);
      analyser.fftSize = 32;
      const wave = new Uint8Array(analyser.frequencyBinCount);
      analyser.getByteTimeDomainData(wave);
      audio.resume().then(() => log('resumed'));
      document.addEventListener('pointerlockerror', () => log('no lock'));
      document.body.requestPointerLock();
      audio.decodeAudioData(new ArrayBuffer(8), (buffer) => (audio.createBufferSource().buffer = buffer));
      setTimeout(() => log(audio.state, audio.currentTime, gain.gain.value, wave.length, wave[0]), 100);
    </script>`,
    100,
  );
  assert.equal([log, faults], [['no lock', 'suspended', 0, 0.5, 16, 128], []]);
});

test('reading the samples of a sound file is a fault', async () => {
  const script = 'new AudioContext().decodeAudioData(new ArrayBuffer(8)).then((sound) => sound.getChannelData(0))';
  assert.match((await logOf(`<script>${script}</script>`)).faults[0], /decodes no sound/);
});

test.run();
