// What a run found, in the one shape from which the review page and the JUnit file are both written.
import type { Image } from '../image.ts';

/** What an entry means for the run. `notice` passes, but deserves a look. `error` failed without a comparison. */
export type Severity = 'failed' | 'error' | 'notice' | 'skipped' | 'passed';

export interface Picture {
  /** Such as `baseline` or `reference`. */
  label: string;
  /** The pixels, or the bytes of their quick `encodePng`, which take less memory. */
  image: Image | Buffer;
}

/** Pictures of one buffer. With both sides at one size, the page adds swipe, blink and an amplified difference. */
export interface PictureSet {
  /** Tells an entry's sets apart, such as `colour` and `depth`. */
  title?: string;
  expected?: Picture;
  actual?: Picture;
  /** Shown third in the side-by-side view, where the page would otherwise put the amplified difference. */
  difference?: Picture;
  /** The pixel that the zoom starts on, from the bottom left. By default, the first that differs. */
  focus?: { x: number; y: number };
}

export interface ReportEntry {
  name: string;
  /** A JUnit test suite, and a row in the page's table of groups. */
  group: string;
  severity: Severity;
  /** The tool's own word for the result, such as `changed` or `allowed`. */
  status: string;
  /** One line. */
  summary?: string;
  /** Shown in a fixed-width font, each from a new line. */
  details?: string[];
  pictures?: PictureSet[];
  /** For the reader to copy. `commandLine` in shell.ts quotes them. */
  commands?: { purpose: string; line: string }[];
  seconds?: number;
}

/** All text is plain text: the writers escape it. */
export interface Report {
  title: string;
  /** For the header, such as `{ Driver: 'llvmpipe' }`. */
  facts: Record<string, string>;
  entries: ReportEntry[];
}

/** In the order in which the groups first appear. */
export function groupsOf(entries: ReportEntry[]): Map<string, ReportEntry[]> {
  const groups = new Map<string, ReportEntry[]>(entries.map(({ group }) => [group, []]));
  for (const entry of entries) groups.get(entry.group)!.push(entry);
  return groups;
}
