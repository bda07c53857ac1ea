// The assertions' picture of a page's canvas.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { withPage } from '../../page/fixtures/pages.ts';
import { assertGolden } from '../index.ts';

const PAGE = `<canvas width="1" height="1"></canvas><script>
  const gl = document.querySelector('canvas').getContext('webgl');
  gl.clearColor(1, 0, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  setTimeout(() => missing(), 200);
</script>`;

test("a page's canvas and its context give the frame on show, with the page's faults", () =>
  withPage(PAGE, async (page, folder) => {
    const options = { dir: join(folder, 'baselines'), out: join(folder, 'out'), update: true };
    assertGolden({ width: 1, height: 1, data: Uint8Array.of(255, 0, 0, 255) }, 'red', options);
    await page.advance(100);
    for (const subject of [page.canvas(), page.canvas().getContext('webgl')]) assertGolden(subject, 'red', options);
    await page.advance(100);
    assert.throws(() => assertGolden(page.canvas(), 'faulty', options), /missing is not defined/);
    assert.not(existsSync(join(options.dir, 'faulty.png')));
  }));

test.run();
