// A stream of bytes whose chunks do not depend on how the network cut them.
import type { ClockScope } from '../core/scope.ts';
import type { Work } from '../core/waits.ts';

/** As in Node, the first read gets all the bytes. Only an endless source is passed on as it comes. */
export function orderedStream(
  scope: ClockScope,
  work: Work,
  source: ReadableStream<Uint8Array>,
): ReadableStream<Uint8Array> {
  const { global, loop } = scope;
  const chunks: Uint8Array[] = [];
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  let isCancelled = false;

  function takeChunks(): Uint8Array<ArrayBuffer> {
    const bytes = new global.Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
    let at = 0;
    for (const chunk of chunks.splice(0)) {
      bytes.set(chunk, at);
      at += chunk.length;
    }
    return bytes;
  }

  function startReading(controller: ReadableByteStreamController): void {
    let isEndless = false;
    let end: (() => void) | undefined;
    const deliver = (): void => {
      if (isCancelled) return;
      const bytes = takeChunks();
      if (bytes.length > 0) controller.enqueue(bytes);
      end?.();
      isCancelled = end !== undefined;
    };
    const readAll = async (): Promise<void> => {
      try {
        for (let next = await reader!.read(); !next.done; next = await reader!.read()) {
          chunks.push(next.value);
          if (isEndless) scope.queueTask(work.label, deliver);
        }
        end = () => (controller.close(), controller.byobRequest?.respond(0));
      } catch (error) {
        end = () => controller.error(error);
      }
      if (isEndless) scope.queueTask(work.label, deliver);
    };
    reader = source.getReader();
    const read = readAll();
    loop.queueTask(work.label, async () => {
      isEndless = !(await scope.wait(work, read));
      scope.call(deliver);
    });
  }

  // Until the page reads, the source stays unlocked, so that a response's other methods still work.
  return new global.ReadableStream({
    type: 'bytes',
    pull(controller) {
      if (reader === undefined) startReading(controller);
    },
    cancel(reason) {
      isCancelled = true;
      (reader ?? source).cancel(reason).catch(() => undefined);
    },
  });
}
