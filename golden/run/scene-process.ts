// Draws scenes in a child process, which serves one after another until it hangs, dies or is spent.
import { extname } from 'node:path';
import { messageOf } from '../../support/messages.ts';
import { type Ending, statusOf } from '../../support/process/child.ts';
import { StartFailure, Supervisor } from '../../support/process/supervisor.ts';
import type { Drawing, Reply } from './drawing.ts';

export interface SceneProcessOptions {
  /** Seconds for one scene to load and draw. */
  timeout: number;
  /** What each scene gets afresh beside its context: nothing, the user's modules, or the whole process. */
  isolate: 'none' | 'modules' | 'process';
}

export function explain(ending: Ending): string {
  switch (ending.kind) {
    case 'timeout':
      return `The scene did not finish in ${ending.seconds} s. --timeout gives it longer.`;
    case 'exit':
      return `The scene's process ended with ${statusOf(ending)}.`;
    case 'error':
      return ending.message;
    case 'stopped':
      return "The scene's process was stopped.";
  }
}

/** It rejects only if no process could be started. */
export async function drawingFrom(reply: Promise<Reply>): Promise<Drawing> {
  try {
    return await reply;
  } catch (cause) {
    if (cause instanceof StartFailure)
      throw new Error(`Cannot start a process to draw in. ${cause.message}`, { cause });
    return { error: messageOf(cause), stack: [], isHelper: false };
  }
}

export class SceneProcess extends Supervisor<string, Reply> {
  constructor({ timeout, isolate }: SceneProcessOptions) {
    super({
      entry: new URL(`child${extname(import.meta.url)}`, import.meta.url),
      args: [isolate],
      shownOutput: 'all',
      replySeconds: timeout,
      isSpent: ({ isSpent }) => isSpent || isolate === 'process',
      explain,
    });
  }

  draw(file: string): Promise<Drawing> {
    return drawingFrom(this.ask(file));
  }
}
