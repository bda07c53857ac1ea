// `exact-gl/golden`: golden images in a test runner.
export { assertGolden, type GoldenOptions } from './assert.ts';
export { type GoldenMatchers, toMatchGolden } from './matcher.ts';
export type { GoldenImage, GoldenSubject } from './subject.ts';
export type { Region, Tolerance } from './tolerance.ts';
