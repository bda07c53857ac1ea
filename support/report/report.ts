// What a run found, in the one shape from which the review page and the JUnit file are both written.
import type { Image } from '../image/image.ts';
import { encodePng } from '../image/png.ts';

export const SEVERITIES = ['failed', 'error', 'notice', 'skipped', 'passed'] as const;

/** What an entry means for the run. `notice` passes, but deserves a look. `error` failed without a comparison. */
export type Severity = (typeof SEVERITIES)[number];

export const PICTURE_KINDS = ['straight', 'premultiplied', 'depth', 'stencil'] as const;

/** What a picture's bytes mean: colours with either kind of alpha, or depth or stencil as `imageOf` packs them. */
export type PictureKind = (typeof PICTURE_KINDS)[number];

export interface Picture {
  /** Such as `baseline` or `reference`. */
  label: string;
  /** The pixels, or the bytes of their quick `encodePng`, which take less memory. */
  image: Image | Buffer;
}

/** Pictures of one buffer. With both sides at one size, the page adds swipe, blink and their difference. */
export interface PictureSet {
  /** Tells an entry's sets apart, such as `colour` and `depth`. */
  title?: string;
  kind: PictureKind;
  expected?: Picture;
  actual?: Picture;
  /** From `overlookedPixels`, if a tolerance was asked for. */
  overlooked?: Picture;
}

/** For the reader to copy. `command` in launcher.ts makes one. */
export interface Command {
  purpose: string;
  /** What follows the name of the program. */
  words: string[];
  line: string;
}

/** A cell may lead to another page. */
export interface Table {
  headings: string[];
  rows: (string | number | Link)[][];
}

/** To another page, by its address from this one. */
export interface Link {
  text: string;
  href: string;
}

export interface ReportEntry {
  name: string;
  /** A JUnit test suite, and a row in the page's table of groups. */
  group: string;
  severity: Severity;
  /** The tool's own word for the result, such as `changed` or `allowed`. */
  status: string;
  /** It did not fail, but its details hold a warning. */
  hasWarning?: boolean;
  /** How many results it stands for, if not one. */
  count?: number;
  /** One line. */
  summary?: string;
  /** Shown in a fixed-width font, each from a new line. */
  details?: string[];
  table?: Table;
  link?: Link;
  pictures?: PictureSet[];
  /** Whether it starts unfolded though it is no failure. */
  isOpen?: boolean;
  commands?: Command[];
  seconds?: number;
  /** The scene's file. */
  file?: string;
  /** On the page only: when and how the earlier run that found this result was made. */
  earlier?: string;
}

/** How a run was limited to some of its scenes. */
export interface Selection {
  /** Such as `--filter sky`. */
  options: string;
  /** The others, from `notRunEntry`. A stored report may not say which they are. */
  notRun?: ReportEntry[];
}

/** All text is plain text: the writers escape it. */
export interface Report {
  title: string;
  /** For the header, such as `{ Driver: 'llvmpipe' }`. */
  facts: Record<string, string>;
  entries: ReportEntry[];
  selection?: Selection;
}

/** The status, on the page only, of a scene that was left out and has no earlier result. */
export const NOT_RUN = 'not run';

export const notRunEntry = (entry: Pick<ReportEntry, 'name' | 'group' | 'count' | 'file'>): ReportEntry => ({
  ...entry,
  severity: 'skipped',
  status: NOT_RUN,
});

export const pngOf = ({ image }: Picture): Buffer => (Buffer.isBuffer(image) ? image : encodePng(image));

export const isFailure = ({ severity }: ReportEntry): boolean => severity === 'failed' || severity === 'error';

export const countOf = (entries: ReportEntry[]): number => entries.reduce((sum, { count = 1 }) => sum + count, 0);

/** In the order in which the groups first appear. */
export function groupsOf(entries: ReportEntry[]): Map<string, ReportEntry[]> {
  const groups = new Map<string, ReportEntry[]>(entries.map(({ group }) => [group, []]));
  for (const entry of entries) groups.get(entry.group)!.push(entry);
  return groups;
}
