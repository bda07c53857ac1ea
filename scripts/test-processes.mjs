// Starts the processes of `npm test`, and turns what they print into a result for each check.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { judgeUvu, NEXT_FILE } from './outcomes.mjs';
import { ROOT } from './process.mjs';

const TIME_LIMIT_MS = 15 * 60_000;
/** Input past a limit must be refused before it fills this. */
const SMALL_HEAP = '--max-old-space-size=1024';

/** @param {string[]} args */
export async function runNode(args) {
  const child = spawn(process.execPath, args, { cwd: ROOT, stdio: ['ignore', 'pipe', 'pipe'], timeout: TIME_LIMIT_MS });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const [code, signal] = await once(child, 'close');
  return { status: code ?? signal, ...output };
}

/**
 * Runs the files in as few processes as it can. Each file gets a result, whatever became of those before it.
 * @param {string[]} files
 */
export async function runTestFiles(files) {
  const results = [];
  while (results.length < files.length) {
    const rest = files.slice(results.length);
    const { status, stdout, stderr } = await runNode([
      SMALL_HEAP,
      '--import',
      'tsx',
      'scripts/test-files.mjs',
      ...rest,
    ]);
    const outputs = stdout.includes(NEXT_FILE) ? stdout.split(NEXT_FILE).slice(1) : [stdout];
    for (const [at, output] of outputs.entries()) {
      // The process ended during the last file that it began, or after it.
      const isLast = at === outputs.length - 1;
      results.push({ name: rest[at], ...judgeUvu({ status: isLast ? status : 0, stdout: output, stderr }) });
    }
  }
  return results;
}
