// What the validator needs from a real WebGL implementation.
import type { Frame } from '../scene/frame.ts';
import type { Capabilities, Recording } from '../scene/recording/recording.ts';

/** How long one scene may take before a reference counts as hung. */
export const TIMEOUT_MS = 120_000;

export interface Reference {
  /** Such as `ANGLE (Mesa/X.org, llvmpipe (LLVM 15.0.6 256 bits), OpenGL 4.5)`. */
  readonly driver: string;
  readonly capabilities: { webgl1: Capabilities; webgl2: Capabilities };
  /**
   * Replays a recording on a context in its initial state. Calls may overlap. Rejects with
   * `Unsupported` or `ReferenceFailure`, and stays usable after either.
   */
  draw(recording: Recording): Promise<Frame>;
  close(): Promise<void>;
}

/** The reference cannot run this recording; the message says why. The verdict is `skipped`. */
export class Unsupported extends Error {
  override name = 'Unsupported';
}

/** The reference crashed, hung or threw while it drew a recording. */
export class ReferenceFailure extends Error {
  override name = 'ReferenceFailure';
}

/** The reference cannot start on this machine. */
export class ReferenceUnavailable extends Error {
  override name = 'ReferenceUnavailable';
  /** The part that is missing or broken: the `gl` package, the X display, the OpenGL driver, or Chromium. */
  readonly missing: 'package' | 'display' | 'driver' | 'browser';

  constructor(missing: ReferenceUnavailable['missing'], message: string) {
    super(message);
    this.missing = missing;
  }
}
