// How every command ends: with one report on standard output, as text or as JSON, and an exit status.
import { type Command, CommanderError } from 'commander';
import { messageOf } from '../support/messages.ts';

export const Status = { passed: 0, differences: 1, broken: 2 } as const;

export interface Outcome {
  status: (typeof Status)[keyof typeof Status];
  json: object;
  text: string;
}

const wantsJson = process.argv.includes('--json');
const writeReport = process.stdout.write.bind(process.stdout);
let ended = false;

/** Exits once the report is out, even if a scene left a timer running. */
function end(status: Outcome['status'], report: string): void {
  ended = true;
  process.exitCode = status;
  writeReport(report, () => process.exit(status));
}

function toJson(document: object): string {
  return `${JSON.stringify(document, null, 2)}\n`;
}

function fail(error: unknown): void {
  if (ended) return;
  const message = messageOf(error);
  // Commander has printed its own.
  if (!(error instanceof CommanderError)) console.error(process.env.EXACT_GL_DEBUG ? error : `error: ${message}`);
  end(Status.broken, wantsJson ? toJson({ error: { message: message.replace(/^error: /, '') } }) : '');
}

/** Makes a commander action of a command, which takes its options and then its operands. */
export function action<Options>(
  run: (options: Options, ...operands: string[]) => Promise<Outcome>,
): (this: Command) => Promise<void> {
  return async function () {
    // Whatever a scene prints must not end up in the document.
    if (wantsJson) process.stdout.write = process.stderr.write.bind(process.stderr);
    const { status, json, text } = await run(this.opts() as Options, ...this.args);
    if (!ended) end(status, wantsJson ? toJson(json) : `${text}\n`);
  };
}

export function runProgram(program: Command): void {
  for (const command of [program, ...program.commands])
    command.exitOverride().showHelpAfterError('(--help shows the usage)');
  process.on('uncaughtException', fail);
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', () => process.exit());
  process.on('exit', () =>
    fail(
      new Error(
        'The process ended before the command did: a scene called process.exit(), or awaits something that never happens.',
      ),
    ),
  );
  program.parseAsync().catch((error) => {
    if (error instanceof CommanderError && error.exitCode === 0) end(Status.passed, '');
    else fail(error);
  });
}
