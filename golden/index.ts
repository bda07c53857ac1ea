// `exact-gl/golden`: golden images in a test runner.
export { assertGolden, type GoldenOptions } from './test-runners/assert.ts';
export { type GoldenMatchers, toMatchGolden } from './test-runners/matcher.ts';
export type { GoldenImage, GoldenSubject } from './store/capture.ts';
export type { Region, Tolerance } from './store/tolerance.ts';
