// Holds uploads to those of Chromium's own WebGL, and to those of a page in Node.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { lookup } from 'mrmime';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { browserScript } from '../../../scene/browser/source.ts';
import { startChromium } from '../../../support/browser/chromium.ts';
import { logOf } from '../../fixtures/pages.ts';
import { png } from '../../node/images/fixtures/files.ts';
import { ALPHA_ROWS, FILES } from './fixtures/files.ts';

const PAGE = '<!doctype html><body><script src="uploads.js"></script>';
const NO_REQUESTS = "connect-src 'none'";
/** What `uploaded` gives for alpha.png: no error, then rows with one pixel to spare, and a row to spare. */
const ALPHA = [0, ...ALPHA_ROWS.flatMap((row) => [...row, 1, 1, 1, 1]), ...Array(36).fill(1)];

let server, browser, theirs, ours;
const requests = [];

function answer(request, response) {
  const [path, query] = request.url.slice(1).split('?');
  requests.push(request.url);
  response.setHeader('access-control-allow-origin', '*').setHeader('cache-control', 'no-store');
  response.setHeader('content-type', lookup(path) ?? 'text/html');
  if (path === '' && query) response.setHeader('content-security-policy', decodeURIComponent(query));
  const hasChanged = query === 'changing' && requests.filter((url) => url === request.url).length > 1;
  const reversed = ALPHA_ROWS.toReversed();
  response.end(hasChanged ? png(8, reversed) : (FILES[path] ?? PAGE));
}

async function inPage(run, { isOurs = true, policy = '', clock = false } = {}) {
  const page = await browser.newPage();
  try {
    if (isOurs) await page.addInitScript(await browserScript({ clock }));
    await page.goto(`http://127.0.0.1:${server.address().port}/?${policy}`, { timeout: 0 });
    // tsx names the functions inside `run` with this helper.
    const start = `var __name = (f) => f, result = (${run})().then(JSON.stringify);`;
    return JSON.parse(await page.evaluate(`${start} ${clock ? 'exactGL.advance(100).then(() => result)' : 'result'}`));
  } finally {
    await page.close();
  }
}

test.before(async () => {
  await once((server = createServer(answer)).listen(0, '127.0.0.1'), 'listening');
  browser = await startChromium({ flags: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'], sandbox: false });
  theirs = await inPage(() => uploadAll(true), { isOurs: false });
  ours = await inPage(() => uploadAll(true));
});

test.after(async () => {
  await browser?.close();
  server.close();
});

/** How many levels an upload may be from Chromium's. docs/internals/browser.md gives the reasons. */
function allowedFor(name) {
  const isPremultiplied = /premultiplied$|^a bitmap of/.test(name);
  if (/(gamma|p3)\.png/.test(name) && isPremultiplied) return 4.5;
  if (/P3|^a bitmap of .*webp/i.test(name.replace('p3.png', ''))) return 1.001;
  return /((gamma|p3)\.png|frame from the GPU), into floats/.test(name) ? 0.51 : 0.001;
}

/** Chromium premultiplies a bitmap to turn it, and a colour that it converts for us is clamped. */
function comparable(name, [error, ...texels]) {
  if (name.startsWith('a bitmap in orientation'))
    return [error, ...texels.map((level, at) => (at % 4 === 3 ? level : Math.round((level * texels[at | 3]) / 255)))];
  const isClamped = /(p3\.png|bitmap of image data in P3), into floats/.test(name);
  return [error, ...texels.map((level) => (isClamped ? Math.min(Math.max(level, 0), 255) : level))];
}

function distance([error, ...texels], [otherError, ...others]) {
  if (error !== otherError || texels.length !== others.length) return Infinity;
  return Math.max(0, ...texels.map((level, at) => Math.abs(level - others[at])));
}

test("every source, under every setting, fills a texture as in Chromium's WebGL", () => {
  assert.equal(Object.keys(ours), Object.keys(theirs));
  const wrong = Object.keys(theirs)
    .map((name) => [name, distance(comparable(name, ours[name]), comparable(name, theirs[name]))])
    .filter(([name, apart]) => apart > allowedFor(name));
  assert.equal(wrong, []);
  assert.equal(ours['an image of alpha.png, plain'], ALPHA);
  assert.equal(ours['a tainted canvas, plain'], ['SecurityError']);
});

test('a bitmap that is turned upright keeps its colour under alpha', () => {
  const mirrored = ALPHA_ROWS.toReversed().flatMap((row) => [...row, 1, 1, 1, 1]);
  assert.equal(ours['a bitmap in orientation 4, plain'], [0, ...mirrored, ...Array(36).fill(1)]);
});

test('a page in Node gets the same bytes', async () => {
  const { log } = await logOf({ ...FILES, 'index.html': `${PAGE}<script>uploadAll(false).then(log)</script>` }, 100);
  const names = Object.keys(log[0]);
  assert.ok(names.length > 300);
  // The browser converts that one, and in Node we do.
  const wrong = names
    .map((name) => [name, distance(comparable(name, log[0][name]), comparable(name, ours[name]))])
    .filter(([name, apart]) => apart > (name.startsWith('a bitmap of image data in P3') ? 1 : 0));
  assert.equal(wrong, []);
});

async function checkWaysOfLoading(clock) {
  requests.length = 0;
  const results = await inPage(
    async () => {
      const inHandler = (image) => new Promise((resolve) => (image.onload = () => resolve(uploaded(image))));
      const byAttribute = document.createElement('img');
      byAttribute.setAttribute('src', 'alpha.png?attribute');
      const shadow = document.body.appendChild(document.createElement('div')).attachShadow({ mode: 'closed' });
      shadow.innerHTML = '<img src="alpha.png?shadow">';
      document.body.insertAdjacentHTML('beforeend', '<img src="alpha.png?markup" onload="report(uploaded(this))">');
      const decoded = Object.assign(new Image(), { src: 'alpha.png?decode' });
      const frame = Object.assign(document.createElement('iframe'), { srcdoc: '<img src="alpha.png?frame">' });
      const all = await Promise.all([
        nextEvent(document.body.appendChild(frame), 'load').then(() => uploaded(frame.contentDocument.images[0])),
        inHandler(byAttribute),
        inHandler(shadow.firstChild),
        new Promise((resolve) => (self.report = resolve)),
        decoded.decode().then(() => uploaded(decoded)),
      ]);
      return [...all, uploaded(Object.assign(new Image(), { src: decoded.src }), {}, decoded)];
    },
    { policy: NO_REQUESTS, clock },
  );
  assert.equal(results, Array(6).fill(ALPHA));
  assert.is(requests.filter((url) => url.includes('alpha.png')).length, 5);
}

test('however an image is loaded, it is exact with no second request', () => checkWaysOfLoading(false));

test('the same holds on the virtual clock', () => checkWaysOfLoading(true));

/** Outside the document, and set up by attributes alone, an image loads without the script's knowing. */
const uploadUnseen = (query) => `async () => {
  const image = document.createElement('img');
  image.setAttribute('src', 'alpha.png?${query}');
  image.setAttribute('onload', 'report()');
  await new Promise((resolve) => (self.report = resolve));
  const texels = uploaded(image);
  gl.clear(gl.COLOR_BUFFER_BIT);
  return { texels, picture: await exactGL.picture(gl.canvas).then(({ faults }) => ({ faults })) };
}`;

test('an image whose load went unseen is read from its file', async () => {
  assert.equal(await inPage(uploadUnseen('unseen')), { texels: ALPHA, picture: { faults: [] } });
});

test('a file that has changed is not used, and the loss is a fault', async () => {
  const { texels, picture } = await inPage(uploadUnseen('changing'));
  const alphas = (list) => list.filter((_, at) => at % 4 === 0);
  assert.equal(alphas(texels), alphas(ALPHA));
  assert.match(picture.faults.join(), /alpha\.png\?changing .* could not be read exactly/);
});

test('a video is uploaded upright, and anew when its frame changes', async () => {
  const results = await inPage(async () => {
    // A canvas's own stream would not do: some of its frames come in YUV, at any moment.
    const track = new MediaStreamTrackGenerator({ kind: 'video' });
    const video = Object.assign(document.createElement('video'), { muted: true, srcObject: new MediaStream([track]) });
    const writer = track.writable.getWriter();
    const shown = () => {
      const copy = new OffscreenCanvas(2, 2).getContext('2d');
      copy.drawImage(video, 0, 0);
      return copy.getImageData(0, 0, 1, 1).data.join();
    };
    const rows = [];
    let timestamp = 0;
    void video.play();
    for (const color of [
      [255, 0, 0, 255],
      [0, 0, 255, 255],
    ]) {
      const bytes = Uint8Array.of(...color, ...color, 0, 0, 0, 255, 0, 0, 0, 255);
      do {
        timestamp += 20_000;
        await writer.write(new VideoFrame(bytes, { format: 'RGBX', codedWidth: 2, codedHeight: 2, timestamp }));
        await new Promise(requestAnimationFrame);
      } while (shown() !== color.join());
      const texels = uploaded(video, {}, { width: 2, height: 2 });
      rows.push([texels.slice(1, 5), texels.slice(13, 17)].join(' '));
    }
    return rows;
  });
  assert.equal(results, ['255,0,0,255 0,0,0,255', '0,0,255,255 0,0,0,255']);
});

test("a video's pixels are not stretched, and a bound unpack buffer is the first error", async () => {
  const results = await inPage(async () => {
    const track = new MediaStreamTrackGenerator({ kind: 'video' });
    const video = Object.assign(document.createElement('video'), { muted: true, srcObject: new MediaStream([track]) });
    const layout = { format: 'RGBX', codedWidth: 2, codedHeight: 2, displayWidth: 4, displayHeight: 2 };
    const writer = track.writable.getWriter();
    void video.play();
    // Frames that come before the video listens are dropped.
    for (let timestamp = 0; video.readyState < video.HAVE_CURRENT_DATA; timestamp += 20_000) {
      await writer.write(new VideoFrame(new Uint8Array(16).fill(255), { ...layout, timestamp }));
      await new Promise(requestAnimationFrame);
    }
    const firstRow = uploaded(video, {}, { width: 2, height: 2 }).slice(0, 13);
    const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.createBuffer());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, document.createElement('video'));
    return [video.videoWidth, firstRow, gl.getError() === gl.INVALID_OPERATION];
  });
  assert.equal(results, [4, [0, ...Array(8).fill(255), 1, 1, 1, 1], true]);
});

test.run();
