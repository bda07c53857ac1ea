// `exact-gl/golden`: golden images in a test runner.
export { assertGolden } from './test-runners/assert.ts';
export type { GoldenOptions } from './test-runners/compare.ts';
export { type GoldenMatchers, toMatchGolden } from './test-runners/matcher.ts';
export type { BrowserSubject, GoldenImage, GoldenSubject } from './store/capture.ts';
export type { Region, Tolerance } from './store/tolerance.ts';
