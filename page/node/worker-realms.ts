// The realms of a window's workers: makes each with its clock and its APIs, and closes them with the window.
import { COMMON_APIS } from './install.ts';
import { installBasics } from './realm/basics.ts';
import type { Environment } from './realm/environment.ts';
import type { Realm } from './realm/realm.ts';
import { createWorkerScope } from './realm/worker-scope.ts';

export class WorkerRealms {
  readonly #open = new Set<Realm>();
  /** Each worker's number seeds its random numbers. */
  #count = 0;

  constructor(private readonly environment: Environment) {}

  create(url: string): Realm {
    const realm = createWorkerScope(this.environment, url);
    this.#open.add(realm);
    realm.onClose(() => this.#open.delete(realm));
    installBasics(realm, ++this.#count);
    for (const install of COMMON_APIS) install(realm);
    return realm;
  }

  close(): void {
    for (const realm of [...this.#open]) realm.close();
  }
}
