// Gets both sides ready for a run: starts the reference, probes its rules, and loads the implementation under test.
import type { Rules } from '../../rasterizer/index.ts';
import { openReference } from '../../reference/open.ts';
import { type Reference, ReferenceUnavailable } from '../../reference/reference.ts';
import { importModule } from '../../scene/loading/load.ts';
import type { CreateContext } from '../../scene/scene.ts';
import { messageOf } from '../../support/messages.ts';
import { probeRules } from './probe.ts';
import { openRecordedReference } from './recorded/recorded-reference.ts';

const OPENERS = {
  'headless-gl': () => openReference(),
  chromium: async () => (await import('../../reference/chromium/index.ts')).openChromium(),
  recorded: () => openRecordedReference(),
} satisfies Record<string, () => Promise<Reference>>;

export type ReferenceName = keyof typeof OPENERS;

export interface Options {
  /** `headless-gl` by default. `auto` falls back on the frames recorded from it. */
  reference?: ReferenceName | 'auto';
  /** The implementation under test, or the path of a module that exports it by default. exact-gl unless given. */
  subject?: CreateContext | string;
  /** By how many steps of 255 a colour may differ where both sides cover the same samples. */
  tolerance?: number;
  /** Accepts only `exact`. */
  strict?: boolean;
  /** The folder for the pictures and recordings of whatever differs. Without it nothing is written. */
  out?: string;
  /** Also writes a minimal recording and scene module for the first few scenes that are wrong. The fuzzer's default. */
  shrink?: boolean;
}

/** What a verdict depends on besides the scene. Every report carries it. */
export interface Setup {
  reference: ReferenceName;
  driver: string;
  /** The reference's own choices, as probed. exact-gl draws by them. */
  referenceRules: Rules;
  subject: string;
  tolerance: number;
  strict: boolean;
}

export function describeRules(rules: Rules, separator = ', '): string {
  return Object.entries(rules)
    .map(([name, value]) => `${name} ${value}`)
    .join(separator);
}

export interface Session {
  reference: Reference;
  setup: Setup;
  /** For `validate` and `runCases`. */
  options: Pick<Options, 'tolerance' | 'strict' | 'out' | 'shrink'> & { createContext?: CreateContext; rules: Rules };
}

async function open(name: ReferenceName | 'auto'): Promise<[ReferenceName, Reference]> {
  if (name !== 'auto') {
    if (Object.hasOwn(OPENERS, name)) return [name, await OPENERS[name]()];
    throw new RangeError(`There is no reference "${name}". Use one of ${Object.keys(OPENERS).join(', ')} or auto.`);
  }
  return open('headless-gl').catch((error: unknown) => {
    if (!(error instanceof ReferenceUnavailable)) throw error;
    console.error(`${error.message}\nComparing with frames recorded from headless-gl instead.\n`);
    return open('recorded');
  });
}

async function loadSubject(path: string): Promise<CreateContext> {
  const exports = await importModule(path).catch((error: unknown) => {
    throw new Error(`The subject ${path} does not load: ${messageOf(error)}`, { cause: error });
  });
  if (typeof exports.default === 'function') return exports.default as CreateContext;
  throw new TypeError(
    `${path} is not a subject. It must have: export default function createContext(width, height, options) { ... }`,
  );
}

/** The reference is closed when `work` ends, however it does. */
export async function withSession<T>(options: Options, work: (session: Session) => Promise<T>): Promise<T> {
  const { subject, tolerance = 0, strict = false, out, shrink } = options;
  if (!(Number.isInteger(tolerance) && tolerance >= 0 && tolerance <= 255)) {
    throw new RangeError(`The tolerance must be a whole number from 0 to 255, not ${tolerance}.`);
  }
  if (strict && tolerance > 0) throw new RangeError('A strict run accepts only exact, so it can have no tolerance.');
  const createContext = typeof subject === 'string' ? await loadSubject(subject) : subject;
  const [name, reference] = await open(options.reference ?? 'headless-gl');
  try {
    const rules = await probeRules(reference);
    const subjectName = typeof subject === 'function' ? subject.name || 'a function' : (subject ?? 'exact-gl');
    return await work({
      reference,
      setup: {
        reference: name,
        driver: reference.driver,
        referenceRules: rules,
        subject: subjectName,
        tolerance,
        strict,
      },
      options: { createContext, rules, tolerance, strict, out, shrink },
    });
  } finally {
    await reference.close();
  }
}
