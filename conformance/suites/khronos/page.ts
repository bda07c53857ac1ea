// What a page of a Khronos suite is, and what running it can come to.

export const SUITES = ['gl-conformance', 'webgl1', 'webgl2'] as const;
export type Suite = (typeof SUITES)[number];

export interface Job {
  suite: Suite;
  /** The suite's folder. */
  root: string;
  /** The page's path within the suite. */
  name: string;
  /** Ignore every draw call, to learn whether the page can tell. */
  withoutDrawing: boolean;
  /** Stop at the first failure. */
  bail: boolean;
}

/** `absent`: the page tests an extension or a feature that is not offered. `browser`: it needs what only a browser has. */
export type Status = 'passed' | 'failed' | 'absent' | 'browser';

/** What the suite's own harness says of a page, or `crashed` if the page took the harness with it. */
export type HarnessVerdict = 'passed' | 'failed' | 'skipped' | 'timeout' | 'crashed';

export interface Outcome {
  status: Status;
  /** Only in a browser. The harness also passes a page that asserts nothing, or whose extension is absent. */
  harness?: HarnessVerdict;
  assertions: number;
  failures: number;
  /** The first failures, or why the page does not count. */
  messages: string[];
  drew: boolean;
}

export interface PageResult extends Outcome {
  name: string;
  seconds: number;
  /** Whether the page fails when draw calls do nothing. Only measured on request. */
  needsDrawing?: boolean;
}

const MESSAGES_KEPT = 12;
const MESSAGE_LENGTH = 600;

/** How a page says that it gives up. It may first assert that it has a context. */
const GIVES_UP = /this is legal|^No .* support|not (supported|available)/i;
const ASSERTIONS_TO_GIVE_UP = 2;

export function describe(error: unknown): string {
  const { stack, message } = Object(error) as Partial<Error>;
  return String(stack ?? message ?? error);
}

/** Collects what a running page reports. The first call that ends the page decides its outcome. */
export class PageReporter {
  readonly outcome: Promise<Outcome>;
  drew = false;
  #assertions = 0;
  #failures = 0;
  #absent: string | undefined;
  #lastMessage = '';
  readonly #messages: string[] = [];
  #settle!: (outcome: Outcome) => void;

  /** Some pages never finish once they have said that their extension is absent. `endsIfAbsent` ends them there. */
  constructor(
    readonly job: Job,
    readonly endsIfAbsent = true,
  ) {
    this.outcome = new Promise((resolve) => (this.#settle = resolve));
  }

  report(success: boolean, message: unknown): void {
    const text = String(message);
    // The suite's epilogue asserts this on every page, whatever WebGL did. dEQP puts a test's name before it.
    if (success && text.endsWith('successfullyParsed is true')) return;
    this.#assertions++;
    this.#lastMessage = text;
    if (this.endsIfAbsent && this.#absent !== undefined && text.includes('this is legal')) this.finish();
    if (success) return;
    if (this.#failures++ < MESSAGES_KEPT) this.#messages.push(text.slice(0, MESSAGE_LENGTH));
    if (this.job.bail) this.finish();
  }

  /** A page about an extension passes without it, so the extension that the page is named after is watched for. */
  noteMissingExtension(extension: string): void {
    const plain = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]/g, '');
    const [folder, file] = this.job.name.split('/').slice(-2);
    const subject = plain(extension.replace(/^(MOZ_|OP_|WEBKIT_)?[A-Z]+_(compressed_texture_)?/, ''));
    const prefixed = /^(MOZ|OP|WEBKIT)_/.test(extension);
    if (folder === 'extensions' && !prefixed && subject !== '' && plain(file).includes(subject)) {
      this.#absent ??= extension;
    }
  }

  /** Extensions that a page first misses and then gets, on another kind of context, are not absent. */
  noteFoundExtension(extension: string): void {
    if (this.#absent === extension) this.#absent = undefined;
  }

  crash(error: unknown): void {
    this.#messages.unshift(`Uncaught ${describe(error).slice(0, MESSAGE_LENGTH)}`);
    this.#failures++;
    this.finish();
  }

  /** Failures that came before the need still count. */
  needBrowser(feature: string): void {
    if (this.#failures > 0) this.finish();
    else this.#end('browser', [`It needs ${feature}.`]);
  }

  finish(): void {
    if (this.#failures > 0) this.#end('failed', this.#messages);
    else if (this.#absent !== undefined) this.#end('absent', [`${this.#absent} is not offered.`]);
    else if (this.#assertions <= ASSERTIONS_TO_GIVE_UP && GIVES_UP.test(this.#lastMessage))
      this.#end('absent', [this.#lastMessage]);
    else if (this.#assertions === 0) this.#end('failed', ['The page asserted nothing.']);
    else this.#end('passed', []);
  }

  #end(status: Status, messages: string[]): void {
    const { drew } = this;
    this.#settle({ status, assertions: this.#assertions, failures: this.#failures, messages: [...messages], drew });
  }
}
