// Collects the calls that restore a checkpoint.
import type { Resource } from '../../../core/layouts/resources.ts';
import type { Checkpoint } from '../checkpoint.ts';
import type { LoggedCall } from '../logged-call.ts';

export interface RestoringOptions {
  /** Whether the contents of a resource are of a kind that changes from frame to frame. */
  isChanging(resource: Resource): boolean;
  isNeeded(extension: string): boolean;
}

export class Script {
  readonly calls: LoggedCall[] = [];
  #enabled = 0;

  constructor(
    readonly checkpoint: Checkpoint,
    readonly options: RestoringOptions,
  ) {}

  /** A method that the context lacks is looked for in its extensions, where it has a vendor's suffix. */
  call(method: string, ...args: unknown[]): LoggedCall {
    const call = { ...this.#find(method), args };
    this.calls.push(call);
    return call;
  }

  /** A call that returns `object`, under which later calls name its result. */
  make<Made extends object>(object: Made, method: string, ...args: unknown[]): Made {
    this.call(method, ...args).result = object;
    return object;
  }

  /** The same for an object that the frame does not know. */
  makeScratch(method: string, ...args: unknown[]): object {
    return Object.assign(this.call(method, ...args), { result: {}, isScratch: true }).result;
  }

  /** Enables extensions, in their order, until `count` of them are. */
  enableExtensions(count: number): void {
    const { context, extensions } = this.checkpoint;
    for (; this.#enabled < count; this.#enabled++) {
      const name = extensions[this.#enabled];
      if (this.options.isNeeded(name)) this.make(context.extensions.get(name)!, 'getExtension', name);
    }
  }

  #find(method: string): Pick<LoggedCall, 'method' | 'on'> {
    const { context, extensions } = this.checkpoint;
    if (method in context.handle) return { method };
    for (const on of extensions.map((name) => context.extensions.get(name)!)) {
      const found = Object.keys(on).find((name) => name.replace(/[A-Z]{3,}$/, '') === method);
      if (found !== undefined) return { method: found, on };
    }
    return { method };
  }
}
