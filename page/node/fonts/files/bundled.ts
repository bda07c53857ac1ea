// The fonts that stand for a machine's own. They have the metrics of Arial, Times New Roman and Courier New.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { FontFile } from './font-file.ts';

/** Each family, with the generic and the installed families that it stands for. */
const STANDS_FOR = {
  Tinos: ['serif', 'ui-serif', 'math', 'fangsong', 'times', 'times new roman', 'liberation serif', 'tinos'],
  Arimo: [
    ...['sans-serif', 'ui-sans-serif', 'system-ui', 'ui-rounded', 'cursive', 'fantasy', 'emoji', 'sans'],
    ...['arial', 'helvetica', 'liberation sans', 'arimo'],
  ],
  Cousine: ['monospace', 'ui-monospace', 'mono', 'courier', 'courier new', 'liberation mono', 'cousine'],
};

export type BundledFamily = keyof typeof STANDS_FOR;

/** What is tried after a font's own list. As in a browser, the first is a serif. */
export const FALLBACK_FAMILIES = Object.keys(STANDS_FOR) as BundledFamily[];

const files = new Map<string, FontFile>();

/** `name` is in lower case. */
export function bundledFamilyFor(name: string): BundledFamily | undefined {
  return FALLBACK_FAMILIES.find((family) => STANDS_FOR[family].includes(name));
}

export function bundledFile(family: BundledFamily, isBold: boolean, isItalic: boolean): FontFile {
  const style = `${isBold ? '700Bold' : '400Regular'}${isItalic ? '_Italic' : ''}`;
  const path = `@expo-google-fonts/${family.toLowerCase()}/${style}/${family}_${style}.ttf`;
  if (!files.has(path)) {
    files.set(path, new FontFile(readFileSync(createRequire(import.meta.url).resolve(path)), `The font ${family}`));
  }
  return files.get(path)!;
}

/** For a source such as `local("Arial Bold")` or `local(Arial-BoldItalic)`. */
export function localFile(fullName: string): FontFile | undefined {
  const name = fullName.toLowerCase();
  const family = bundledFamilyFor(name.replace(/(?:[ -]?(?:regular|bold|italic|oblique))+$/, ''));
  return family === undefined ? undefined : bundledFile(family, name.includes('bold'), /italic|oblique/.test(name));
}
