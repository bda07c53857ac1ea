// Which of a page's canvases its picture is taken of.

/** A canvas with a WebGL context. */
export interface Candidate {
  area: number;
  isInDocument: boolean;
  hasDrawn: boolean;
  isLost: boolean;
}

/** Libraries make contexts only to ask what WebGL offers. Those never draw. */
export const hasPicture = ({ hasDrawn, isLost }: Candidate): boolean => hasDrawn && !isLost;

/** Those in the document come before the others, and live ones before lost ones. Of equals, it takes the first. */
export function largestCanvas<Canvas>(canvases: Canvas[], describe: (canvas: Canvas) => Candidate): Canvas | undefined {
  let all = canvases.map((canvas) => ({ canvas, ...describe(canvas) }));
  const prefer = (test: (candidate: Candidate) => boolean): boolean => {
    const isMet = all.some(test);
    if (isMet) all = all.filter(test);
    return isMet;
  };
  if (!prefer(({ isInDocument }) => isInDocument)) prefer(hasPicture);
  prefer(({ isLost }) => !isLost);
  return all.sort((a, b) => b.area - a.area).at(0)?.canvas;
}

/** The first canvas that a CSS selector matches, or why there is none. */
export function selectCanvas(document: Document, selector: string): HTMLCanvasElement | string {
  let matches: Element[];
  try {
    matches = [...document.querySelectorAll(selector)];
  } catch {
    return `${JSON.stringify(selector)} is not a CSS selector. Name a canvas, as in "#view".`;
  }
  const canvas = matches.find(({ localName }) => localName === 'canvas');
  if (canvas !== undefined) return canvas as HTMLCanvasElement;
  const found = matches.length === 0 ? 'nothing in the page' : `a <${matches[0].localName}>, which is no canvas`;
  const names = [...document.querySelectorAll('canvas')].map(({ id }) => (id ? `#${id}` : 'one without an id'));
  const has = names.length === 0 ? 'The document has no canvas.' : `Its canvases are: ${names.join(', ')}.`;
  return `The selector ${JSON.stringify(selector)} matches ${found}. ${has}`;
}
