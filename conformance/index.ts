// `exact-gl/conformance`: holds a scene, the catalogue or the fuzzer's scenes to real WebGL. Each function starts
// the reference and closes it again.
import type { Scene } from '../scene/scene.ts';
import { catalogue as cases } from './cases/index.ts';

export { runConformance, runFuzz, validateScene as validate } from './suites.ts';
export { writeReports } from './report.ts';
export type { ConformanceOptions, ConformanceReport, FuzzOptions, FuzzReport } from './suites.ts';
export type { SceneSource } from '../scene/load.ts';
export type { CaseResult } from './run.ts';
export type { Options } from './session.ts';
export type { Verdict } from './verdict.ts';

/** The built-in cases, to run together with one's own. */
export const catalogue: readonly Scene[] = cases;
