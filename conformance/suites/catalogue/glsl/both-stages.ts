// Runs the same GLSL in both stages: for each fragment on the left of the picture, for each vertex on the right.

import { setAttribute } from '../../kit/attributes.ts';
import { DIALECTS, LOCATIONS, useProgram, type GL, type Version } from '../../kit/program.ts';
import { sized, type Entry } from '../case.ts';
import { cells } from '../shapes.ts';

/**
 * Statements that set the colour `c` from the pixel's whole coordinates `i`, 0 to 31, or its place `p`, 0 to 1.
 * Global declarations come first, ended by a line of three dashes.
 */
export type Snippet = string;

export type SetUniforms = (gl: GL, location: (name: string) => WebGLUniformLocation | null) => void;

const SIDE = 32;
const PIXELS = cells(SIDE, 1, (x, y) => [[x, y]]);

function shadeFunction(snippet: Snippet): string {
  const [body, declarations = ''] = snippet.split(/^\s*---$/m).reverse();
  return `
    // Any value as a colour. The odd factors keep round numbers away from where 8 bits could round either way.
    vec3 show(vec3 value) { return fract(value * 0.4337 + 0.2113); }
    ${declarations}
    vec3 shade(vec2 pixel) {
      ivec2 i = ivec2(pixel);
      vec2 p = pixel / ${SIDE}.0;
      vec3 c = vec3(0.0);
      ${body}
      // 0.1, 0.3 and so on lie halfway between two 8-bit values, where a last bit would decide.
      return c + 0.00093;
    }`;
}

export function inBothStages(version: Version, snippet: Snippet, setUniforms?: SetUniforms): Entry {
  const dialect = DIALECTS[version];
  const common = dialect.header + shadeFunction(snippet);
  const vertex = `${common}
    ${dialect.attribute} vec2 position;
    ${dialect.out} vec3 vShaded;
    void main() {
      gl_Position = vec4(position / vec2(${SIDE}.0, ${SIDE / 2}.0) - vec2(0.0, 1.0), 0.0, 1.0);
      gl_PointSize = 1.0;
      vShaded = shade(abs(position));
    }`;
  const fragment = `${common}
    ${dialect.in} vec3 vShaded;
    ${dialect.output}
    void main() {
      ${dialect.fragColor} = vec4(gl_FragCoord.x < ${SIDE}.0 ? shade(gl_FragCoord.xy) : vShaded, 1.0);
    }`;
  return sized(2 * SIDE, SIDE, ({ gl }) => {
    const program = useProgram(gl, vertex, fragment);
    setUniforms?.(gl, (name) => gl.getUniformLocation(program, name));
    const leftHalf = [
      [-SIDE, 0],
      [0, 0],
      [-SIDE, SIDE],
      [0, SIDE],
    ];
    setAttribute(gl, LOCATIONS.position, { values: [...leftHalf, ...PIXELS] });
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, leftHalf.length);
    gl.drawArrays(gl.POINTS, leftHalf.length, PIXELS.length);
  });
}
