// The GLSL that every instrumented shader shares: how a 32-bit word gets into a shader, and out of it.

export const VERSION = '#version 300 es\n';
export const PRECISION = 'precision highp float;\nprecision highp int;\n';

/** What a pixel holds when nothing was drawn on it. It is a NaN that no shader writes as a float. */
export const NOTHING = 0xffffffff;

/**
 * A sample cannot be read, only the mean of four. So where `exact_half` is 1 or 2, each channel has four times the low
 * or the high half of its byte, and if one sample alone is drawn to, the mean is that half.
 */
export const WRITE = `${PRECISION}
uniform int exact_pick, exact_half;
uint exact_bits(float value) { return isnan(value) ? 0x7fc00000u : floatBitsToUint(value); }
uint exact_bits(int value) { return uint(value); }
uint exact_bits(uint value) { return value; }
vec4 exact_bytes(uint word) {
  uvec4 bytes = (uvec4(word) >> uvec4(0, 8, 16, 24)) & 255u;
  return vec4(exact_half == 0 ? bytes : ((bytes >> (4 * exact_half - 4)) & 15u) * 4u) / 255.0;
}
`;

/** In words, of the texture that feeds `shading`. */
export const FEED_WIDTH = 2048;

/** `exact_step` leads from a fragment to another pixel of its quad: how far in x, in y, and their product. */
export const FEED = `
uniform highp sampler2D exact_feed;
highp vec3 exact_step;
highp uint exact_fetch(highp int at) {
  highp uvec4 bytes = uvec4(texelFetch(exact_feed, ivec2(at % ${FEED_WIDTH}, at / ${FEED_WIDTH}), 0) * 255.0 + 0.5);
  return bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
}
`;

/** With these, a value at one pixel of a quad gives it at the other three. The last is the mixed derivative. */
export const SLOPES = [
  (value: string): string => `dFdx(${value})`,
  (value: string): string => `dFdy(${value})`,
  (value: string): string => `dFdy(dFdx(${value}))`,
];
export const MIXED_SLOPE = 2;

export const COVER_ALL = `${VERSION}void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }`;
