// What shaders exchange with the pipeline: uniforms, varyings, built-in variables, derivatives and discard.

import { setAttribute } from '../../kit/attributes.ts';
import { parsePoints } from '../../kit/painter.ts';
import { DIALECTS, LOCATIONS, useProgram, type Version } from '../../kit/program.ts';
import { times } from '../../kit/random.ts';
import { withState } from '../../kit/state.ts';
import { bindNoise } from '../../kit/texture.ts';
import { each, rows, type Paint, type Table } from '../case.ts';
import { inBothStages } from './both-stages.ts';

/** Two triangles in perspective that face opposite ways. */
const POSITIONS = parsePoints(
  '-0.9,-0.85,-0.5,1 1.7,-1.5,0.6,2 -1.1,1.3,0.9,1.5  0.93,0.9,0,1 2.7,-1.9,1.2,3 -0.6,0.88,-0.3,1',
);

/** `vertex` and `fragment` are whole shaders but for their headers. The vertex shader's input is `position`. */
function withShaders(
  version: Version,
  vertex: string,
  fragment: string,
  mode: 'TRIANGLES' | 'POINTS' = 'TRIANGLES',
): Paint {
  const { header, attribute } = DIALECTS[version];
  return ({ gl }) => {
    useProgram(gl, `${header}${attribute} vec4 position;\n${vertex}`, header + fragment);
    bindNoise(gl, { width: 4, height: 4 });
    setAttribute(gl, LOCATIONS.position, { values: POSITIONS });
    withState(gl, { depth: 'LESS', depthRange: [0.2, 0.8] }, () => gl.drawArrays(gl[mode], 0, POSITIONS.length));
  };
}

/** Statements that set `color` from the varying `v`. */
function fragmentOnly(version: Version, body: string, mode?: 'POINTS'): Paint {
  const dialect = DIALECTS[version];
  return withShaders(
    version,
    `${dialect.out} vec2 v; void main() { gl_Position = position; gl_PointSize = 23.0; v = position.xy; }`,
    `${dialect.in} vec2 v; ${dialect.output}
    uniform highp sampler2D image;
    float keepAbove(float value, float limit) { if (value < limit) discard; return value; }
    void main() { vec4 color = vec4(v * 0.3 + 0.5, 0.4, 1); ${body} ${dialect.fragColor} = color; }`,
    mode,
  );
}

const IN_BOTH_VERSIONS = {
  'built-in-variables': `color.rgb = gl_FrontFacing ? gl_FragCoord.xyz / vec3(67, 67, 1)
    : vec3(gl_FragCoord.w, gl_DepthRange.near + gl_DepthRange.diff * fract(gl_FragCoord.x * 0.3), gl_DepthRange.far);`,
  discard: `for (int n = 0; n < 3; n++) if (length(v - vec2(n - 1) * 0.5) < 0.23) discard;
    if (v.x > 0.0) color.b = keepAbove(fract(gl_FragCoord.y / 8.0), 0.3);`,
};

const DERIVATIVES = {
  'derivatives-of-varyings': 'color.rgb = vec3(dFdx(v.x), dFdy(v.y), fwidth(v.x - v.y)) * 9.0;',
  'derivatives-have-a-sign':
    'vec2 q = gl_FragCoord.xy - 32.0; color.rg = vec2(dFdx(q.x * q.x), dFdy(q.y * q.y)) / 255.0 + 0.4;',
  'derivatives-within-a-quad': 'vec2 q = floor(gl_FragCoord.xy / 3.0); color.rgb = vec3(fwidth(q), dFdx(q.y)) * 0.8;',
};

const VERSIONS = [100, 300] as const;

export const shaderInterface: Table = {
  ...rows('100-*', IN_BOTH_VERSIONS, (body) => fragmentOnly(100, body)),
  ...rows('300-*', { ...IN_BOTH_VERSIONS, ...DERIVATIVES }, (body) => fragmentOnly(300, body)),
  '100-point-coord-and-textures': fragmentOnly(
    100,
    'color.rg = texture2D(image, gl_PointCoord).rg; color.b = texture2DProj(image, vec3(gl_PointCoord, 0.7)).b;',
    'POINTS',
  ),
  '100-frag-data-and-invariance': withShaders(
    100,
    'invariant gl_Position; invariant varying mediump vec3 v; void main() { gl_Position = position; v = position.xyz; }',
    'invariant varying highp vec3 v; void main() { gl_FragData[0] = vec4(gl_FrontFacing ? 0.8 : 0.2, 0.4, step(0.0, v.x), 1); }',
  ),
  '100-varying-arrays-and-matrices': withShaders(
    100,
    `varying mat2 m; varying float list[3];
    void main() { gl_Position = position; m = mat2(position); for (int n = 0; n < 3; n++) list[n] = position[2 - n] * 0.3; }`,
    'varying float list[3]; varying mat2 m; void main() { gl_FragColor = vec4(m[0].y, m[1].y * 0.3, list[0] + list[2] + 0.5, 1); }',
  ),
  '300-flat-varyings': withShaders(
    300,
    `flat out ivec2 whole; flat out uint bits; flat out float level; smooth out float ramp;
    void main() { gl_Position = position; whole = ivec2(-gl_VertexID, 0x7fffff00 + gl_VertexID * 40); bits = ~uint(gl_VertexID * 50); level = position.w; ramp = position.y; }`,
    `flat in uint bits; in float ramp; flat in ivec2 whole; flat in float level; layout(location = 0) out vec4 color;
    void main() { color = vec4(vec2(-whole.x * 20 + (whole.y & 127), bits & 255u) / 255.0, level * 0.4 + ramp * 0.3, 1); }`,
  ),
  '300-varying-structs': withShaders(
    300,
    `struct Surface { vec2 place; float height; }; out Surface surface; centroid out vec2 unused;
    void main() { gl_Position = position; surface = Surface(position.xy, position.w); unused = position.zw; }`,
    `struct Surface { vec2 place; float height; }; in Surface surface; out vec4 color;
    void main() { color = vec4(abs(surface.place), surface.height * 0.3, 1); }`,
  ),
  '300-fourteen-varyings': withShaders(
    300,
    'out vec4 many[14]; void main() { gl_Position = position; for (int n = 0; n < 14; n++) many[n] = position.wxyz * float(n + 1) / 28.0; }',
    'in vec4 many[14]; out vec4 color; void main() { color = vec4(abs(many[int(gl_FragCoord.x) % 14].xyz), 1); }',
  ),
  ...each('*-uniforms', VERSIONS, (version) =>
    inBothStages(
      version,
      `struct Light { vec3 color; bool on; };
      uniform Light lights[2]; uniform mat3 turn; uniform ivec2 corner; uniform float steps[3]; uniform vec3 unset;
      ---
      for (int n = 0; n < 2; n++) if (lights[n].on == i.x > corner.x) c += lights[n].color;
      for (int n = 0; n < 3; n++) if (i.y > corner.y * n) c[n] += steps[n];
      c = show(c + turn * vec3(p, 1) + unset);`,
      (gl, location) => {
        gl.uniform3f(location('lights[0].color'), 0.9, 0.1, 0.3);
        gl.uniform3fv(location('lights[1].color'), [0.2, 0.7, 1.4]);
        gl.uniform1i(location('lights[1].on'), 7);
        gl.uniformMatrix3fv(
          location('turn'),
          false,
          times(9, (n) => n * 0.125),
        );
        gl.uniform2i(location('corner'), 12, 9);
        gl.uniform1fv(location('steps[1]'), [0.6, -0.4]);
      },
    ),
  ),
  '300-uniforms-by-dynamic-index': inBothStages(
    300,
    `uniform vec3 table[16]; uniform uvec2 seeds; uniform mat2x3 tall;
    ---
    c = show(table[(uint(i.x) * seeds.x + seeds.y) >> 28] + tall[i.y / 16]);`,
    (gl, location) => {
      gl.uniform3fv(
        location('table[0]'),
        times(48, (n) => ((n * 11) % 17) / 8),
      );
      gl.uniform2ui(location('seeds'), 0x9e3779b9, 0xf0000000);
      gl.uniformMatrix2x3fv(location('tall'), true, [0, 0.5, 0.25, 1, 0.75, 2]);
    },
  ),
};
