// `exact-gl/conformance`: holds a scene, the catalogue or the fuzzer's scenes to real WebGL. Each function starts
// the reference and closes it again.
import type { Scene } from '../scene/scene.ts';
import { catalogue as cases } from './suites/catalogue/index.ts';

export { runConformance, runFuzz, validateScene as validate } from './suites/suites.ts';
export { writeReports } from './report/report.ts';
export type {
  ConformanceOptions,
  ConformanceReport,
  FuzzOptions,
  FuzzReport,
  ValidateSceneOptions,
} from './suites/suites.ts';
export type { SceneSource } from '../scene/loading/load.ts';
export type { CaseResult } from './suites/run.ts';
export type { Options } from './validate/session.ts';
export type { Verdict } from './validate/verdict.ts';

/** The built-in cases, to run together with one's own. */
export const catalogue: readonly Scene[] = cases;
