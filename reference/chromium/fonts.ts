// Gives Chromium the fonts that a page has in Node and no others, so that its pictures do not depend on the machine's.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { markup } from '../../support/html/html.ts';

/** Each bundled family, and the names that it stands for. */
const FAMILIES = {
  Arimo: ['sans-serif', 'sans', 'system-ui', 'Arial', 'Helvetica'],
  Tinos: ['serif', 'Times New Roman', 'Times'],
  Cousine: ['monospace', 'Courier New', 'Courier'],
};

/** The default of Debian and Ubuntu. With no rule, fontconfig hints fully, and each glyph takes whole pixels. */
const HINTING = markup`<match target="pattern"><edit name="hintstyle" mode="append"><const>hintslight</const></edit></match>`;

/** Writes a configuration for fontconfig into `folder`, and gives the environment that selects it. */
export function useBundledFonts(folder: string): NodeJS.ProcessEnv {
  const require = createRequire(import.meta.url);
  const rules = Object.entries(FAMILIES).flatMap(([family, names]) => [
    markup`<dir>${dirname(require.resolve(`@expo-google-fonts/${family.toLowerCase()}/package.json`))}</dir>`,
    ...names.map(
      (name) =>
        markup`<alias binding="same"><family>${name}</family><prefer><family>${family}</family></prefer></alias>`,
    ),
  ]);
  const file = join(folder, 'fonts.conf');
  writeFileSync(file, markup`<fontconfig><cachedir>${folder}</cachedir>${HINTING}${rules}</fontconfig>`.source);
  return { FONTCONFIG_FILE: file };
}
