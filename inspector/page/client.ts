// The page's end of the worker. One question is out at a time.
import { inflate } from '../../support/html/embedded-bytes.ts';
import type { Engine } from './worker/engine.ts';
import type { Payload } from './payload.ts';
import type { Answer, Question } from './worker/main.ts';

/** Asking a method what it was last asked gives the very same object, which tells a panel that it need not change. */
export type Ask = <Method extends keyof Engine>(
  method: Method,
  args: Parameters<Engine[Method]>,
  /** Whatever else the answer depends on. */
  context?: unknown,
  /** Tells apart the uses of one method, whose last answers are all kept. */
  slot?: string,
) => Promise<ReturnType<Engine[Method]>>;

export async function connect(payload: Payload): Promise<Ask> {
  const worker = new Worker(
    URL.createObjectURL(new Blob([await inflate(payload.worker)], { type: 'text/javascript' })),
  );
  worker.postMessage(payload);
  const latest = new Map<string, { key: string; answer: Promise<unknown> }>();
  const send = (question: Question): Promise<unknown> =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }: MessageEvent<Answer>) =>
        'error' in data ? reject(new Error(data.error)) : resolve(data.value);
      worker.onerror = ({ message }) => reject(new Error(`The rasterizer does not run in this browser: ${message}`));
      worker.postMessage(question);
    });
  return (method, args, context, slot = '') => {
    const key = JSON.stringify([args, context]);
    if (latest.get(method + slot)?.key !== key) latest.set(method + slot, { key, answer: send([method, args]) });
    return latest.get(method + slot)!.answer as Promise<never>;
  };
}
