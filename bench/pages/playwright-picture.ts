// A process that takes a screenshot of a page as a plain Playwright script would, says so, and ends.
// Arguments: the HTML file, and the PNG file. The page runs in real time, and Chromium draws with SwiftShader.
import { launchChromium } from '../../reference/chromium/browser.ts';
import { isBlank } from '../../support/image/image.ts';
import { decodePng } from '../../support/image/png.ts';
import { servePage } from '../../support/browser/serve.ts';

const MOST_TRIES = 200;

const [file, path] = process.argv.slice(2);

const served = await servePage(file);
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
await page.route(
  (url) => url.origin !== served.origin,
  (route) => route.abort(),
);
await page.goto(served.url, { waitUntil: 'networkidle' });
// The network can be idle before a page has drawn anything.
for (let tries = 0; isBlank(decodePng(await page.screenshot({ path }), path).data); tries++) {
  if (tries === MOST_TRIES) throw new Error(`Chromium's picture of ${file} stays blank.`);
}
console.log('written');
await browser.close();
served.close();
