// The worker: its first message is the payload, and each later one a call of the engine.
import { inflate } from '../../../support/html/embedded-bytes.ts';
import { messageOf } from '../../../support/messages.ts';
import { Engine } from './engine.ts';
import { type Payload, unpackRecording } from '../payload.ts';

export type Question = [method: keyof Engine, args: unknown[]];
export type Answer = { value: unknown } | { error: string };

async function start(payload: Payload): Promise<Engine> {
  return new Engine(await unpackRecording(payload), new Uint8Array(await inflate(payload.color)));
}

onmessage = (first: MessageEvent<Payload>) => {
  const started = start(first.data);
  onmessage = ({ data: [method, args] }: MessageEvent<Question>) => {
    started
      .then((engine) => postMessage({ value: Reflect.apply(engine[method], engine, args) } satisfies Answer))
      .catch((error: unknown) => postMessage({ error: messageOf(error) } satisfies Answer));
  };
};
