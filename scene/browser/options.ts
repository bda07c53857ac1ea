// The options of `useExactGL`.

export interface UseOptions {
  /** Gives pages the virtual clock and the seeded random numbers that they have in Node. */
  clock?: boolean;
  /** Follows each context from its start, so that `captureFrame` gives the frame on show. With `clock` it is needed. */
  capture?: boolean;
  /** How many threads draw, where a page is cross-origin isolated. By default, one for each core up to 8. */
  threads?: number;
  /** Parts of URLs that the pages can do without. Such a request is not waited for, and is no fault if it fails. */
  optional?: readonly string[];
}
