// A chequered floor that runs into the distance. Each level of its texture has a colour of its own, so the picture shows
// which is used: on the left the nearest level, and on the right a mix of two.
import { attribute, BLUE, type GL, GREEN, panels, RED, shaders, YELLOW } from './kit.ts';

export const size = [384, 192];

const SIDE = 64;
const GREY = [0.8, 0.8, 0.8];

const VERTEX = `in vec2 onFloor;
out vec2 uv;
void main() {
  uv = onFloor;
  gl_Position = vec4(onFloor.x, 0.9 * onFloor.y - 1.9, 0, onFloor.y);
}`;

const FRAGMENT = `in vec2 uv;
uniform sampler2D tiles;
void main() {
  color = texture(tiles, uv);
}`;

function chequers(side: number, color: number[]): Uint8Array {
  const texels = Array.from({ length: side * side }, (_, at) => {
    const isDark = at % side < side / 2 !== at < (side * side) / 2;
    return [...color.map((level) => Math.round(level * (isDark ? 150 : 255))), 255];
  });
  return new Uint8Array(texels.flat());
}

export default function draw(gl: GL): void {
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  [GREY, BLUE, GREEN, YELLOW, RED, GREY, GREY].forEach((color, level) => {
    const side = SIDE >> level;
    gl.texImage2D(gl.TEXTURE_2D, level, gl.RGBA8, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, chequers(side, color));
  });
  shaders(gl, VERTEX, FRAGMENT);
  attribute(gl, 'onFloor', [
    [-12, 1],
    [12, 1],
    [12, 12],
    [-12, 12],
  ]);
  panels(gl, 2, (panel) => {
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, [gl.LINEAR_MIPMAP_NEAREST, gl.LINEAR_MIPMAP_LINEAR][panel]);
    gl.drawArrays(gl.TRIANGLE_FAN, 0, 4);
  });
}
