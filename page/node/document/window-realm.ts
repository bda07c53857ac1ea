// The realm of a window, which also has a document.
import type { Environment } from '../realm/environment.ts';
import { Realm } from '../realm/realm.ts';
import { DocumentWatcher } from './watcher.ts';

export class WindowRealm extends Realm {
  readonly document: Document;
  readonly watcher: DocumentWatcher;
  /** Set while the document loads: the tasks that its `load` event waits for. */
  pendingLoads: (() => void | Promise<void>)[] | undefined;

  constructor(environment: Environment, builtIns?: typeof globalThis) {
    const { window } = environment;
    const { document } = window;
    super(environment, { global: window, builtIns, baseUrl: () => document.baseURI });
    this.document = document;
    this.watcher = new DocumentWatcher(window);
    this.onClose(() => this.watcher.close());
  }

  /** Like `queueTask`, for an image, a script or a style sheet: the window's `load` event comes after it. */
  queueLoad(label: string, run: () => void | Promise<void>): void {
    const task = async (): Promise<void> => {
      try {
        if (!this.isClosed) await run();
      } catch (error) {
        this.reportError(error);
      }
    };
    if (this.pendingLoads === undefined) this.environment.loop.queueTask(label, task);
    else this.pendingLoads.push(task);
  }
}
