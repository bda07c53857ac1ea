// A reference in a child process, so that a driver's crash or hang fails one scene and the run goes on.
import type { Frame } from '../scene/frame.ts';
import type { Recording } from '../scene/recording/recording.ts';
import type { Ending } from '../support/process/child.ts';
import { Supervisor } from '../support/process/supervisor.ts';
import { ReferenceFailure, ReferenceUnavailable, TIMEOUT_MS, Unsupported, type Reference } from './reference.ts';

type Identity = Pick<Reference, 'driver' | 'capabilities'>;

/** A child's first message: what it can do, or why it cannot start. */
export type Ready = Identity | { missing: ReferenceUnavailable['missing']; message: string };

/** A child's message for each recording, in order. `memory` is its resident size in bytes. */
export type Reply = { memory: number } & ({ frame: Frame } | { unsupported: string } | { failure: string });

export interface ChildOptions {
  /** How long one scene may take before the child counts as hung. */
  timeoutMs?: number;
}

const START_SECONDS = 60;
/** The resident size at which the child is replaced, since drivers leak. */
const MAX_RESIDENT_BYTES = 768 * 2 ** 20;

function describe(ending: Ending): string {
  switch (ending.kind) {
    case 'timeout':
      return `gave no answer in ${ending.seconds} s`;
    case 'exit':
      return `crashed (${ending.signal ?? `exit status ${ending.code}`})`;
    case 'error':
      return `could not be run (${ending.message})`;
    case 'stopped':
      return 'was closed';
  }
}

/** Starts the module `entry`, whose messages are `Ready` and `Reply`. */
export async function openChildReference(
  entry: URL,
  { timeoutMs = TIMEOUT_MS }: ChildOptions = {},
): Promise<Reference> {
  const supervisor = new Supervisor<Recording, Reply, Ready>({
    entry,
    execArgv: entry.pathname.endsWith('.ts') ? ['--import', import.meta.resolve('tsx')] : [],
    shownOutput: 'none',
    startSeconds: START_SECONDS,
    replySeconds: timeoutMs / 1000,
    refusalIn: (ready) => ('missing' in ready ? new ReferenceUnavailable(ready.missing, ready.message) : undefined),
    isSpent: ({ memory }) => memory > MAX_RESIDENT_BYTES,
    explain: (ending, output) => `The reference ${describe(ending)}${output === '' ? '.' : `: ${output}`}`,
  });
  const identity = await supervisor.start().catch(async ({ cause, message }: Error) => {
    await supervisor.close();
    throw cause instanceof ReferenceUnavailable ? cause : new ReferenceUnavailable('driver', message);
  });
  return {
    ...(identity as Identity),
    async draw(recording) {
      const reply = await supervisor.ask(recording).catch(({ message }: Error) => {
        throw new ReferenceFailure(message);
      });
      if ('frame' in reply) return reply.frame;
      if ('unsupported' in reply) throw new Unsupported(reply.unsupported);
      throw new ReferenceFailure(`The reference failed: ${reply.failure}`);
    },
    close: () => supervisor.close(),
  };
}
