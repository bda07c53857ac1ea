// Changes to a script's text that leave every line where it was, so that errors still name the right one.

export interface Edit {
  start: number;
  end: number;
  text: string;
}

export const insertion = (at: number, text: string): Edit => ({ start: at, end: at, text });

/** `text` takes the place of the range, padded with its line ends and with spaces. */
export function replacement(source: string, start: number, end: number, text: string): Edit {
  const blank = source.slice(start, end).replace(/[^\r\n]/g, ' ');
  return { start, end, text: text + blank.replace(new RegExp(`^ {0,${text.length}}`), '') };
}

/** The ranges must not overlap. Insertions at the same place keep their order. */
export function applyEdits(source: string, edits: Edit[]): string {
  let [result, done] = ['', 0];
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += source.slice(done, start) + text;
    done = end;
  }
  return result + source.slice(done);
}

/** Both count from 1. */
export function lineAndColumn(source: string, offset: number): [line: number, column: number] {
  const lines = source.slice(0, offset).split(/\r\n?|\n/);
  return [lines.length, lines.at(-1)!.length + 1];
}
