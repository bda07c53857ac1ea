// The script's own text, from which it starts further copies of itself in workers.
import type { BrowserOptions } from './agent.ts';

/** What a copy of the script is started with. */
export interface Launch {
  options: BrowserOptions;
  /** In a worker of the page's: the URL that the page gave for it. */
  workerUrl?: string;
  /** In such a worker on the clock, which runs the page's script in its turn. */
  heldScript?: HeldScript;
  /** In a worker of ours, which only draws. */
  isThread?: boolean;
}

export interface HeldScript {
  url: string;
  isModule: boolean;
}

/** The whole script, which is one function. */
export type Script = (launch: Launch) => void;

/** Under this key, a window has the function that installs its copy of the script in one of its frames. */
export const INSTALL_IN_FRAME = 'exact-gl.installInFrame';

export class Program {
  #text: Blob | undefined;

  constructor(private readonly script: Script) {}

  /** The contents of a file that runs the script. */
  parts(launch: Launch): BlobPart[] {
    return [(this.#text ??= new Blob([`(${this.script})`])), `(${JSON.stringify(launch)});\n`];
  }
}
