// Compiles, links and selects a program, or throws with the log.

export type GL = WebGL2RenderingContext;

/** Attributes with these names get these locations, in either version of GLSL. Others say theirs with `layout`. */
export const LOCATIONS = { position: 0, tint: 1, uv: 2, size: 3, extra: 4 };

/** How a shader of each version of GLSL ES opens, and its words for the things that 3.00 renamed. */
export const DIALECTS = {
  100: {
    header: 'precision highp float;\nprecision highp int;\n',
    attribute: 'attribute',
    out: 'varying',
    in: 'varying',
    output: '',
    fragColor: 'gl_FragColor',
    texture: 'texture2D',
  },
  300: {
    header: '#version 300 es\nprecision highp float;\nprecision highp int;\n',
    attribute: 'in',
    out: 'out',
    in: 'in',
    output: 'out vec4 fragColor;',
    fragColor: 'fragColor',
    texture: 'texture',
  },
};

export type Version = keyof typeof DIALECTS;

export function useProgram(gl: GL, vertexSource: string, fragmentSource: string): WebGLProgram {
  const program = gl.createProgram();
  attach(gl, program, gl.VERTEX_SHADER, vertexSource);
  attach(gl, program, gl.FRAGMENT_SHADER, fragmentSource);
  for (const [name, location] of Object.entries(LOCATIONS)) gl.bindAttribLocation(program, location, name);
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS) !== true) {
    throw new Error(`The program did not link: ${gl.getProgramInfoLog(program)}`);
  }
  gl.useProgram(program);
  return program;
}

function attach(gl: GL, program: WebGLProgram, stage: GLenum, source: string): void {
  const shader = gl.createShader(stage)!;
  gl.shaderSource(shader, source);
  gl.compileShader(shader);
  if (gl.getShaderParameter(shader, gl.COMPILE_STATUS) !== true) {
    throw new Error(`A shader did not compile: ${gl.getShaderInfoLog(shader)}\n${source}`);
  }
  gl.attachShader(program, shader);
}
