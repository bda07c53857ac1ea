// Phrases that several reports share.

export const COORDINATES = "Pixel coordinates are GL's, from the bottom left. Draws count from 0.";

/** The first `most` lines, and a line that says how many more there are. */
export function atMost(most: number, lines: string[]): string[] {
  return lines.length <= most
    ? lines
    : [...lines.slice(0, most), `... and ${lines.length - most} more; --json has them all`];
}

/** Each text after the label, with its further lines indented. */
export function labelled(label: string, texts: string[]): string[] {
  return texts.map((text) => `${label}: ${text.replaceAll('\n', '\n    ')}`);
}

/** What draws a scene, in the commands that compare with nothing else. */
export const DRIVER = 'exact-gl';
