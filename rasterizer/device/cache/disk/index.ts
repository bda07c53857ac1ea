// The cache on disk, as `EXACT_GL_CACHE` sets it.
import { isNode } from '../../memory/live-keys.ts';
import { digestOf, Entries } from './entries.ts';
import { defaultFolder, prepareFolder, UnsafeFolder } from './folder.ts';

export { digestOf, type Entries };

/** Whoever writes one of these does not mean a folder of that name. */
const OTHER_SWITCH = /^(0|1|false|true|no|yes|none|on)$/i;

const opened = new Map<string, Entries | null>();

function refuse(setting: string, reason: string): null {
  process.emitWarning(`exact-gl runs without its cache. EXACT_GL_CACHE is "${setting}", but ${reason}.`);
  return null;
}

function open(setting: string): Entries | null {
  if (setting.toLowerCase() === 'off') return null;
  if (OTHER_SWITCH.test(setting)) return refuse(setting, 'it must be "off" or the path of a folder');
  try {
    const { isAbsolute, resolve } = process.getBuiltinModule('node:path');
    const folder =
      setting || defaultFolder(process.platform, process.env, process.getBuiltinModule('node:os').homedir());
    // An empty HOME would otherwise put the default folder in the working one.
    if (setting === '' && !isAbsolute(folder)) return null;
    return new Entries(prepareFolder(resolve(folder)));
  } catch (error) {
    if (setting === '' || !(error instanceof UnsafeFolder)) return null;
    return refuse(setting, `${error.message}. Choose a folder that is yours alone`);
  }
}

/** Null outside Node, when the cache is off, and when its folder is not safe or cannot be reached. */
export function diskCache(): Entries | null {
  if (!isNode) return null;
  const setting = process.env.EXACT_GL_CACHE ?? '';
  if (!opened.has(setting)) opened.set(setting, open(setting));
  return opened.get(setting)!;
}
