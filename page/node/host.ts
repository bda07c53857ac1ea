// Runs one HTML file in Node: its window, its workers and the event loop that they share.
import { statSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { EventLoop, PageError } from '../clock/event-loop.ts';
import { installEventTimes } from '../clock/index.ts';
import type { PageOptions } from '../options.ts';
import { loadDocument } from './document/load.ts';
import { guardSharedClasses } from './document/shared-classes.ts';
import { WindowRealm } from './document/window-realm.ts';
import { createWindow, ORIGIN } from './document/window.ts';
import { COMMON_APIS, WINDOW_APIS } from './install.ts';
import { Site } from './loading/site.ts';
import { installBasics, loadNewerBuiltIns } from './realm/basics.ts';
import type { Environment, Global } from './realm/environment.ts';
import { Faults } from './realm/faults.ts';
import type { Realm } from './realm/realm.ts';
import { describeThrown } from './realm/thrown.ts';
import { WorkerRealms } from './worker-realms.ts';
import { Watchdog } from './watchdog.ts';

export interface HostOptions extends Omit<PageOptions, 'at' | 'canvas'> {
  /** What follows the file in its URL, such as `?level=2` or `#about`. */
  query?: string;
  /** Gets what the page logs. The default is this process's. */
  console?: Console;
  /** Hears of each fault as it happens. */
  onFault?(fault: string): void;
}

const CONSOLE_METHODS =
  `assert count countReset debug dir dirxml error group groupCollapsed groupEnd info log table time
  timeEnd timeLog trace warn`.split(/\s+/) as 'log'[];

function urlOf(file: string, root: string): string {
  if (statSync(file, { throwIfNoEntry: false })?.isFile() !== true)
    throw new PageError(`${file}: there is no such file.`);
  const parts = relative(root, resolve(file));
  if (isAbsolute(parts) || parts.split(sep)[0] === '..') {
    throw new PageError(`${file} is outside its root, ${root}. Give --serve a folder that holds the page.`);
  }
  return `${ORIGIN}/${parts.split(sep).map(encodeURIComponent).join('/')}`;
}

export class PageHost implements Environment {
  readonly loop: EventLoop;
  readonly faults: Faults;
  readonly site: Site;
  readonly viewport: Environment['viewport'];
  readonly window: Global;
  readonly realm: WindowRealm;
  readonly #workers = new WorkerRealms(this);
  readonly #closeSteps: (() => void)[];
  readonly #url: string;
  #installNewerBuiltIns!: (realm: Realm) => void;

  constructor(file: string, options: HostOptions = {}) {
    const {
      viewport = [800, 600],
      serve = dirname(file),
      query = '',
      timeout = 30,
      console: output = console,
    } = options;
    this.faults = new Faults(options.onFault);
    const root = resolve(serve);
    this.#url = urlOf(file, root);
    const watchdog = new Watchdog(timeout, (error) => this.loop.stop(error));
    this.loop = new EventLoop({
      runMicrotasks: () => setImmediate().then(() => watchdog.noteProgress()),
      setBusy: (isBusy) => watchdog.setBusy(isBusy),
      isOverdue: () => watchdog.isOverdue,
    });
    this.site = new Site(root, ORIGIN, this.faults, options.optional);
    this.viewport = { width: viewport[0], height: viewport[1] };
    // A server gives an index.html for its folder's URL, and that is the one which an app's router knows.
    this.window = createWindow(this.#url.replace(/\/index\.html$/, '/') + query, {
      hasOwnRealm: true,
      onUncaught: (error) => this.faults.add(`Uncaught ${describeThrown(error)}`),
      onNavigation: () =>
        this.faults.add('The page tried to go to another page, or to load again. Give the page that it goes to.'),
    });
    this.#closeSteps = [this.window.close, guardSharedClasses(this.window)];
    // A script may close only a window that a script opened.
    this.window.close = (): void => undefined;
    for (const method of CONSOLE_METHODS) this.window.console[method] = (...args: unknown[]) => output[method](...args);
    Object.assign(this.window.console, { timeStamp() {}, profile() {}, profileEnd() {} });
    this.realm = new WindowRealm(this);
    installEventTimes(this.window, this.loop);
    installBasics(this.realm, 0);
    for (const install of [...COMMON_APIS, ...WINDOW_APIS]) install(this.realm);
  }

  /** Runs the page as far as it gets while time stands still. */
  async load(): Promise<void> {
    const { bytes } = this.#read();
    this.#installNewerBuiltIns = await loadNewerBuiltIns();
    this.#installNewerBuiltIns(this.realm);
    // The window's own `load` event, for its empty document, has passed by the time that the task runs.
    this.loop.queueTask('the document', () => loadDocument(this.realm, bytes, this.#url));
    await this.loop.settle();
  }

  createWorkerRealm(url: string): Realm {
    const realm = this.#workers.create(url);
    this.#installNewerBuiltIns(realm);
    return realm;
  }

  close(): void {
    if (this.realm.isClosed) return;
    this.loop.stop();
    this.#workers.close();
    this.realm.close();
    for (const step of this.#closeSteps) step();
  }

  #read(): { bytes: Uint8Array } {
    try {
      return this.site.read(this.#url);
    } catch (cause) {
      throw new PageError(this.faults.all.join('\n'), { cause });
    }
  }
}
