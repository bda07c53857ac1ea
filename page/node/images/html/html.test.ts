import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { withPage } from '../../../fixtures/pages.ts';

/** Draws HTML in an SVG image of 100x60, and gives `check` a function for its pixels, and the page's faults. */
function withPicture(html, check, { wrap = (object) => object, size = [100, 60] } = {}) {
  const object = `<foreignObject width="100%" height="10000"><div xmlns="http://www.w3.org/1999/xhtml">${html}</div></foreignObject>`;
  const files = {
    'index.html': '<!doctype html><style>div { display: none }</style><img src="a.svg">',
    'a.svg': `<svg xmlns="http://www.w3.org/2000/svg" width="100" height="60">${wrap(object)}</svg>`,
  };
  return withPage(files, async (page) => {
    const context = new page.window.OffscreenCanvas(...size).getContext('2d');
    context.drawImage(page.window.document.images[0], 0, 0, ...size);
    await check((x, y, width = 1, height = 1) => [...context.getImageData(x, y, width, height).data], page.faults);
  });
}

const [RED, BLUE, CLEAR] = [
  [255, 0, 0, 255],
  [0, 0, 255, 255],
  [0, 0, 0, 0],
];
const BOX = '<style>p { margin: 0; width: 50%; height: 10px; border: 5px solid blue; background: red }</style><p/>';

test("boxes are painted by the image's own style sheets", () =>
  withPicture(BOX, (at, faults) => {
    assert.equal([at(4, 10), at(5, 10), at(54, 10), at(59, 19), at(60, 19), faults], [BLUE, RED, RED, BLUE, CLEAR, []]);
  }));

test('the picture scales, and takes its place among the shapes', () =>
  withPicture(BOX, (at) => assert.equal([at(19, 20), at(20, 20), at(30, 20), at(40, 20)], [CLEAR, BLUE, RED, BLUE]), {
    wrap: (object) => `<g transform="translate(10)">${object}</g><rect x="20" width="5" height="60" fill="blue"/>`,
    size: [200, 120],
  }));

test('text wraps, and has its colour and its shadow', () =>
  // A full block fills its cell, which is 0.6 em wide in the monospace font.
  withPicture(
    '<p style="margin: 0; width: 30px; font: 20px/20px monospace; word-break: break-word; color: red; text-shadow: 50px 0 blue">███</p>',
    (at, faults) => {
      assert.equal([at(6, 10), at(18, 10), at(28, 10), at(6, 30), at(18, 30)], [RED, RED, CLEAR, RED, CLEAR]);
      assert.equal([at(56, 30), faults], [BLUE, []]);
    },
  ));

test('paint-order puts the stroke under the fill', async () => {
  const text = (order) =>
    `<p style="margin: 10px; font: 40px/40px monospace; color: red; -webkit-text-stroke: 8px blue; paint-order: ${order}">█</p>`;
  await withPicture(text('normal'), (at) => assert.equal([at(7, 30), at(12, 30), at(22, 30)], [BLUE, BLUE, RED]));
  await withPicture(text('stroke'), (at) => assert.equal([at(7, 30), at(12, 30)], [BLUE, RED]));
});

test('what is not painted is named', () =>
  withPicture('<p style="box-shadow: 1px 1px red">a</p>', (_, faults) =>
    assert.match(faults.join(), /a\.svg.*HTML with box-shadow/),
  ));

test('a page measures HTML that is inside an <svg>, with the text that overflows it', () =>
  withPage(
    {
      'index.html': `<!doctype html><svg><foreignObject width="500" height="500">
        <div style="display: inline-block; max-width: 30px; font: 20px/25px monospace">abcde f</div></foreignObject></svg>`,
    },
    ({ window }) => {
      const { clientWidth, scrollWidth, scrollHeight } = window.document.querySelector('div');
      assert.equal([clientWidth, scrollWidth, scrollHeight], [30, 60, 50]);
    },
  ));

test.run();
