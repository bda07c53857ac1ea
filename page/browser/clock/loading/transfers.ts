// `XMLHttpRequest` and `FileReader`, which report by events. Those wait until the transfer has ended, and then the page
// gets one of each stage, whatever the number of packets was.
import { dispatchAgain, intercept } from '../core/events.ts';
import type { ClockScope } from '../core/scope.ts';
import type { Work } from '../core/waits.ts';
import { accessorOf, watchConstructor, wrapAccessor, wrapMethod } from '../../wrap.ts';
import { isEndlessType } from './fetch.ts';

const EVENTS = ['readystatechange', 'loadstart', 'progress', 'load', 'error', 'abort', 'timeout', 'loadend'];

type Source = XMLHttpRequest | FileReader;

interface Transfer {
  /** The `readyState` that the page has been told of. */
  state: number;
  /** The last event of each type, by the state in which it came. */
  readonly stages: Map<number, Map<string, Event>>;
  end(): void;
}

export function orderTransfers(scope: ClockScope): void {
  const { global, loop } = scope;
  const transfers = new WeakMap<Source, Transfer>();

  /** Each stage has a task, which queues the next, as in Node. */
  function begin(source: Source, work: Work, state: number): void {
    const { promise, resolve } = Promise.withResolvers<void>();
    const transfer: Transfer = { state, stages: new Map(), end: resolve };
    transfers.set(source, transfer);
    const deliverStage = (): void => {
      const [stage] = transfer.stages;
      if (transfers.get(source) !== transfer) return;
      if (transfer.stages.size <= 1) transfers.delete(source);
      if (stage === undefined) return;
      transfer.stages.delete(stage[0]);
      transfer.state = stage[0];
      for (const type of EVENTS) if (stage[1].has(type)) dispatchAgain(source, stage[1].get(type)!);
      if (transfer.stages.size > 0) scope.queueTask(work.label, deliverStage);
    };
    loop.queueTask(work.label, async () => {
      await scope.wait(work, promise);
      scope.call(deliverStage);
    });
  }

  function drop(source: Source): void {
    transfers.get(source)?.end();
    transfers.delete(source);
  }

  function watch(name: 'XMLHttpRequest' | 'FileReader'): void {
    const { prototype, DONE } = global[name];
    const realState = accessorOf<Source, 'readyState'>(prototype, 'readyState');
    watchConstructor<Source>(global, name, (source) =>
      intercept(source, EVENTS, (event) => {
        const transfer = transfers.get(source);
        if (transfer === undefined) return false;
        const state = realState.get(source);
        // Whether progress is reported once more at the end depends on timing, so it always counts as the stage before.
        const stage = event.type === 'progress' ? DONE - 1 : event.type === 'loadstart' ? 1 : state;
        if (!transfer.stages.has(stage)) transfer.stages.set(stage, new Map());
        transfer.stages.get(stage)!.set(event.type, event);
        const isEndless = 'getResponseHeader' in source && isEndlessType(source.getResponseHeader('content-type'));
        if (event.type === 'loadend' || isEndless) transfer.end();
        return true;
      }),
    );
    wrapAccessor<Source>(prototype, 'readyState', 'get', (call, source) => transfers.get(source)?.state ?? call());
    wrapMethod<Source>(prototype, 'abort', (call, source) => {
      const hasEndedUnseen = transfers.has(source) && realState.get(source) === DONE;
      drop(source);
      call();
      if (hasEndedUnseen) for (const type of ['abort', 'loadend']) source.dispatchEvent(new global.ProgressEvent(type));
    });
  }

  watch('XMLHttpRequest');
  const urls = new WeakMap<XMLHttpRequest, string | undefined>();
  wrapMethod(global.XMLHttpRequest.prototype, 'open', (call, request, args) => {
    drop(request);
    const isAsync = args.length < 3 || Boolean(args[2]);
    const url = global.URL.parse(String(args[1]), global.document?.baseURI ?? global.location.href)?.href ?? '';
    urls.set(request, isAsync ? url : undefined);
    call();
  });
  wrapMethod(global.XMLHttpRequest.prototype, 'send', (call, request) => {
    call();
    const url = urls.get(request);
    if (url !== undefined && request.readyState === request.OPENED)
      begin(request, scope.workOn('an XMLHttpRequest', url, true), request.OPENED);
  });

  watch('FileReader');
  for (const name of ['readAsArrayBuffer', 'readAsBinaryString', 'readAsDataURL', 'readAsText']) {
    wrapMethod(global.FileReader.prototype, name, (call, reader) => {
      call();
      begin(reader, { label: 'a FileReader' }, reader.LOADING);
    });
  }
}
