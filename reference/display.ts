// Gives this process an X display on a Linux machine that has none, since ANGLE reaches Mesa through GLX.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { messageOf } from '../support/messages.ts';
import { ReferenceUnavailable } from './reference.ts';

/** X11's connection setup: little-endian, protocol 11.0, no authorisation. */
const X_GREETING = Uint8Array.of(0x6c, 0, 11, 0, 0, 0, 0, 0, 0, 0, 0, 0);

async function startXvfb(): Promise<void> {
  const options = ['-displayfd', '3', '-screen', '0', '16x16x24', '-nolisten', 'tcp', '-terminate'];
  // Detached, so that Ctrl-C does not take the display away before headless-gl has let go of it.
  const server = spawn('Xvfb', options, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'], detached: true });
  try {
    await once(server, 'spawn');
    const display = (await text(server.stdio[3] as Readable)).trim();
    if (display === '') throw new Error('it exited without opening a display');
    // With -terminate the server ends with its last client. Being one ties its life to ours, even through SIGKILL.
    const client = connect(`/tmp/.X11-unix/X${display}`);
    client.write(X_GREETING);
    await once(client, 'data');
    client.on('error', () => client.destroy()).unref();
    server.unref();
    process.env.DISPLAY = `:${display}`;
  } catch (error) {
    server.kill();
    throw new ReferenceUnavailable(
      'display',
      `There is no DISPLAY, and Xvfb did not start (${messageOf(error)}). On Debian or Ubuntu: sudo apt-get install xvfb`,
    );
  }
}

let starting: Promise<void> | undefined;

/** Sets `process.env.DISPLAY`, which child processes inherit. The server ends when this process and they do. */
export async function ensureDisplay(): Promise<void> {
  if (process.platform !== 'linux' || process.env.DISPLAY) return;
  starting ??= startXvfb().finally(() => (starting = undefined));
  await starting;
}
