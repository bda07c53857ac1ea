// Every operator, conversion and numeric built-in function, at run time and folded from constants.
import { drawValues, type Experiment, type Experiments, showBits } from './values.ts';

const calls = (names: string, args: string): Record<string, string> =>
  Object.fromEntries(names.split(' ').map((name) => [name, `${name}(${args})`]));

const MATRIX = 'mat4(a, b, c, a.wzyx)';

const EXPRESSIONS: Record<string, string> = {
  ...calls('radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh', 'a'),
  ...calls('exp log exp2 log2 sqrt inversesqrt abs sign floor ceil trunc round roundEven fract', 'a'),
  ...calls('length normalize isnan isinf floatBitsToInt floatBitsToUint dFdx dFdy fwidth', 'a'),
  ...calls('ivec4 uvec4 bvec4', 'a'),
  ...calls('pow mod min max step distance dot reflect', 'a, b'),
  ...calls('lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual', 'a, b'),
  ...calls('clamp mix smoothstep faceforward', 'a, b, c'),
  ...calls('packSnorm2x16 packUnorm2x16 packHalf2x16', 'a.xy'),
  'atan-of-two': 'atan(a, b)',
  'normalize-vec3': 'normalize(a.xyz).xyzz',
  'mix-by-bool': 'mix(a, b, lessThan(b, c))',
  'min-max-constant': 'vec4(min(a.x, 0.5), max(0.5, a.x), clamp(a.x, 0.0, 1.0), min(-0.0, a.x))',
  cross: 'cross(a.xyz, b.xyz).xyzz',
  refract: 'refract(a, b, c.x)',
  modf: 'modf(a, whole) + whole',
  unpackHalf2x16: 'unpackHalf2x16(packHalf2x16(a.xy)).xyxy',
  'unpack-norm': 'vec4(unpackSnorm2x16(floatBitsToUint(a.x)), unpackUnorm2x16(floatBitsToUint(a.y)))',
  'through-bits': 'intBitsToFloat(floatBitsToInt(a) ^ 1)',
  'through-int': 'vec4(ivec4(a))',
  'through-uint': 'vec4(uvec4(a))',
  'bits-or-float': 'a.x < b.x ? uintBitsToFloat(floatBitsToUint(b) + 1u) : c * b',
  matrixCompMult: 'matrixCompMult(mat2(a), mat2(b))',
  outerProduct: 'outerProduct(a.xy, b.yz)',
  transpose: 'transpose(mat2(a))',
  determinant: `vec4(determinant(mat2(a)), determinant(mat3(${MATRIX})), determinant(${MATRIX}), 0)`,
  inverse: `vec4(inverse(mat2(a))[0], inverse(mat3(${MATRIX}))[1].x, inverse(${MATRIX})[2].y)`,
  'matrix-products': `${MATRIX} * b + c * ${MATRIX}`,
  negate: '-a',
  add: 'a + b',
  subtract: 'a - b',
  multiply: 'a * b',
  divide: 'a / b',
  'neutral-operands': 'vec4(a.x * 1.0, a.x + 0.0, a.x / 1.0, a.x * -1.0)',
  compare: 'bvec4(a.x < a.y, a.x >= a.y, a == b, a != b)',
  choose: 'vec4(a.x < a.y ? a.x : a.y, a.x < 0.0 ? -a.x : a.x, a[int(b.x)], a.x > a.y ? 1.0 : a.z)',
};

const DECLARATIONS = `out uvec4 bits;
  uvec4 bitsOf(vec4 v) { return floatBitsToUint(v); }
  uvec4 bitsOf(float v) { return bitsOf(vec4(v)); }
  uvec4 bitsOf(mat2 v) { return bitsOf(vec4(v)); }
  uvec4 bitsOf(uint v) { return uvec4(v); }
  uvec4 bitsOf(uvec4 v) { return v; }
  uvec4 bitsOf(ivec4 v) { return uvec4(v); }
  uvec4 bitsOf(bvec4 v) { return uvec4(v); }`;

const CONSTANTS = 'vec4 a = vec4(sqrt(-1.0), -sqrt(-1.0), exp2(200.0), 0), b = a.wxzz, c = a.zwyw;';

/** Pixel 1 shows what the front end folds, and pixel 2 what the optimiser does. */
function evaluating(expression: string): Experiment {
  const show = `bits = bitsOf(${expression});`;
  const body = `vec4 whole; ${show}
    if (n == 1) { const ${CONSTANTS} ${show} }
    if (n == 2) { ${CONSTANTS} ${show} }`;
  return (gl, values) => showBits(gl, () => drawValues(gl, values, DECLARATIONS, body));
}

export const arithmetic: Experiments = Object.fromEntries(
  Object.entries(EXPRESSIONS).map(([name, expression]) => [name, evaluating(expression)]),
);
