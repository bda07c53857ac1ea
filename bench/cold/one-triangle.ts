// A process that imports the package, draws one triangle, says so, and ends. It loads nothing of the benchmark.
import draw, { size } from '../../examples/triangle.ts';
import createContext from '../../rasterizer/index.ts';

const [width, height] = size;
const gl = createContext(width, height, { createWebGL2Context: true });
draw(gl);
gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4 * width * height));
console.log('drawn');
