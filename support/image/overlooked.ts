// Why a pixel was left out of a comparison. A picture of these marks holds one in the red channel of each pixel.

/** The pixel lies in an ignored region, whether it differs or not. */
export const IGNORED = 1;
/** The pixel differs, within the tolerance. */
export const TOLERATED = 2;
