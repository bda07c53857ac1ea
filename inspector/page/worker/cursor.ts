// A replay that stays where it was left, so that stepping forward draws only what is new.
import type { TraceRequest } from '../../../rasterizer/trace.ts';
import type { Recording } from '../../../scene/recording/recording.ts';
import { type Changes, Playback, type RequestFor, type StepResult } from '../../replay/playback.ts';

export class Cursor {
  playback!: Playback;
  private key: string | undefined;
  private done = 0;

  constructor(private readonly recording: Recording) {}

  /** Runs the steps before `index`. It starts again if `purpose`, which stands for `requestFor`, is another. */
  before(index: number, changes: Changes, purpose: string, requestFor: RequestFor): Playback {
    const key = JSON.stringify([changes, purpose]);
    if (this.key !== key || this.done > index) {
      if (this.key !== undefined) this.playback.close();
      Object.assign(this, { playback: new Playback(this.recording, changes), key, done: 0 });
    }
    for (; this.done < index; this.done++) this.playback.step(requestFor);
    return this.playback;
  }

  run(request: TraceRequest): StepResult {
    this.done++;
    return this.playback.step(() => request)!;
  }
}
