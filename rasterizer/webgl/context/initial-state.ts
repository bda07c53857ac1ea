// The pixel storage modes of a new context (OpenGL ES 3.0, section 6.2).

/** How the rows of an image lie in the user's memory. */
export interface PixelLayout {
  alignment: number;
  rowLength: number;
  imageHeight: number;
  skipPixels: number;
  skipRows: number;
  skipImages: number;
}

export function initialPixelLayout(): PixelLayout {
  return { alignment: 4, rowLength: 0, imageHeight: 0, skipPixels: 0, skipRows: 0, skipImages: 0 };
}
