// What each thread keeps in the heap for the generated geometry stages. Offsets are in bytes.
import { layout } from './layout.ts';

/** The settings of the draw in hand, which stages/primitive/settings.ts explains. A boolean is a mask. */
export const SETTINGS = layout({
  scaleX: 4,
  scaleY: 4,
  scaleZ: 4,
  centreX: 4,
  centreY: 4,
  centreZ: 4,
  zeroToOneDepth: 4,
  depthClamp: 4,
  keepOutsidePoints: 4,
  gridShift: 4,
  gridPerPixel: 4,
  tiesToEven: 4,
  earlyShift: 4,
  lateShift: 4,
  sampleReach: 4,
  left: 4,
  bottom: 4,
  right: 4,
  top: 4,
  topEdgeOwns: 4,
  frontIsCounterClockwise: 4,
  cullFront: 4,
  cullBack: 4,
  offsetFactor: 4,
  offsetUnits: 4,
  offsetClamp: 4,
  hasFloatDepth: 4,
  fixedOffset: 4,
  lineWidth: 4,
  drawLevelStarts: 4,
  maxPointSize: 4,
});

export const GEOMETRY = layout({
  settings: SETTINGS.size,
  /** What a setup routine reports: the address after its last record, and the primitives that it dropped. */
  end: 4,
  clipped: 4,
  culled: 4,
  /** What is measured of one triangle: its polygon offset, and its signed area as a double. */
  polygonOffset: 4,
  area: 8,
  /** A list of corners for one primitive. */
  slots: 12,
  records: 12,
});
