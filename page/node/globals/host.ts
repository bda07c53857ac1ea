// What the program's window and its workers share.
import { URL } from 'node:url';
import { WindowRealm } from '../document/window-realm.ts';
import { COMMON_APIS } from '../install.ts';
import { installBasics } from '../realm/basics.ts';
import type { Environment, Global } from '../realm/environment.ts';
import { Faults } from '../realm/faults.ts';
import type { Realm } from '../realm/realm.ts';
import { createWorkerScope } from '../realm/worker-scope.ts';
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
  readonly #workers = new Set<Realm>();
  #workerCount = 0;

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
    const realm = createWorkerScope(this, url);
    this.#workers.add(realm);
    realm.onClose(() => this.#workers.delete(realm));
    installBasics(realm, ++this.#workerCount);
    for (const install of COMMON_APIS) install(realm);
    return realm;
  }

  close(): void {
    this.loop.stop();
    for (const realm of [...this.#workers, this.realm]) realm.close();
  }

  #warn(message: string): void {
    console.warn(`exact-gl: ${message.replace(ADVICE_ON_ROOT, () => ` Files come from ${this.site.root}`)}`);
  }
}
