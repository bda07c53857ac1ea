// A field of 2,000 grass tufts, three times over. From the left: drawn separately, merged, and instanced.

import { makeField } from './grass/field.ts';
import { drawGround, SKY, WAYS } from './grass/ways.ts';

const [WIDTH, HEIGHT, GAP] = [400, 320, 4];

export const size = [3 * WIDTH + 2 * GAP, HEIGHT];

export default function draw(gl: WebGL2RenderingContext): void {
  const field = makeField({ count: 2000 });
  const aspect = WIDTH / HEIGHT;
  gl.clearColor(...SKY);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.enable(gl.DEPTH_TEST);
  Object.values(WAYS).forEach((way, panel) => {
    gl.viewport(panel * (WIDTH + GAP), 0, WIDTH, HEIGHT);
    drawGround(gl, field, aspect);
    const drawing = way(gl, field, { aspect, isStatic: false });
    drawing.move(20, field.count);
    drawing.draw();
  });
}
