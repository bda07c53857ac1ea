// What the program's window and its workers share.
import { URL } from 'node:url';
import { WindowRealm } from '../document/window-realm.ts';
import type { Environment, Global } from '../realm/environment.ts';
import { Faults } from '../realm/faults.ts';
import type { Realm } from '../realm/realm.ts';
import { WorkerRealms } from '../worker-realms.ts';
import { ProgramSite } from './program-site.ts';
import { createStandIn } from './publish.ts';
import { RealTimeLoop, throwUncaught } from './real-time-loop.ts';

/** The advice for a page from a file names an option that a program does not have. */
const ADVICE_ON_ROOT = / [A-Z][^.]*--serve.*$/s;

export class ProgramHost implements Environment {
  readonly loop: RealTimeLoop;
  readonly faults = new Faults((message) => this.#warn(message));
  readonly site: ProgramSite;
  readonly viewport: Environment['viewport'];
  /** What the parts of a page have defined on their window. */
  readonly added = {};
  readonly window: Global;
  readonly realm: WindowRealm;
  readonly #workers = new WorkerRealms(this);

  constructor(domWindow: Global) {
    const { document } = domWindow;
    // Vitest takes the window's globals away when a file has ended.
    this.loop = new RealTimeLoop(() => (globalThis.document as Document | undefined) === undefined && this.close());
    this.site = new ProgramSite(process.cwd(), new URL(document.URL).origin, this.faults, this.loop);
    this.viewport = { width: domWindow.innerWidth, height: domWindow.innerHeight };
    this.window = createStandIn(domWindow, this.added);
    this.realm = new WindowRealm(this, globalThis);
    this.realm.onUnhandledError = throwUncaught;
  }

  createWorkerRealm(url: string): Realm {
    return this.#workers.create(url);
  }

  close(): void {
    this.loop.stop();
    this.#workers.close();
    this.realm.close();
  }

  #warn(message: string): void {
    console.warn(`exact-gl: ${message.replace(ADVICE_ON_ROOT, () => ` Files come from ${this.site.root}`)}`);
  }
}
