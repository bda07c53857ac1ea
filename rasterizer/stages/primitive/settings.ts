// A draw's state, worked into the numbers that the geometry stages use.
import type { Varyings } from '../../compiler/glsl/index.ts';
import type { RasterState, Rectangle } from '../../core/descriptions/draw.ts';
import type { Rules } from '../../core/descriptions/rules.ts';
import { GL } from '../../core/formats/enums.ts';
import { earlyShift, SAMPLE_REACH } from '../../core/formats/samples.ts';
import { SETTINGS } from '../../core/layouts/geometry.ts';
import type { HeapViews } from '../../core/layouts/layout.ts';
import { SUBPIXEL_BITS, SUBPIXELS, type PrimitiveKind, VERTEX } from '../../core/layouts/records.ts';

const { fround } = Math;
const { CCW, FRONT, BACK } = GL;

/** Pixels; `right` and `top` are just outside. */
export interface Bounds {
  left: number;
  bottom: number;
  right: number;
  top: number;
}

export function intersectBounds(bounds: Bounds, { x, y, width, height }: Rectangle): void {
  bounds.left = Math.max(bounds.left, x);
  bounds.bottom = Math.max(bounds.bottom, y);
  bounds.right = Math.min(bounds.right, x + width);
  bounds.top = Math.min(bounds.top, y + height);
}

/** Window z = normalized device z * depthScale + depthCentre. */
export function depthScale({ depthNear, depthFar, zeroToOneDepth }: RasterState): number {
  return fround(zeroToOneDepth ? depthFar - depthNear : (depthFar - depthNear) / 2);
}

export function depthCentre({ depthNear, depthFar, zeroToOneDepth }: RasterState): number {
  return zeroToOneDepth ? depthNear : fround((depthNear + depthFar) / 2);
}

/** What the geometry stages need to know about the framebuffer. */
export interface Surface {
  readonly width: number;
  readonly height: number;
  readonly samples: number;
  /** 16 or 24 for fixed point, 32 for floating point. */
  readonly depthBits: number;
}

/** Fields that may hold fractions start as NaN: if the first fraction came later, V8 would compile the stages again. */
export class GeometrySettings {
  /** What coverage is given: the kind that was assembled, but lines for triangles that are outlined. */
  readonly rasterKind: PrimitiveKind;
  readonly zeroToOneDepth: boolean;
  readonly depthClamp: boolean;
  /** The viewport transformation: window = normalized device coordinate * scale + centre. */
  readonly scaleX: number = NaN;
  readonly scaleY: number = NaN;
  readonly scaleZ: number = NaN;
  readonly centreX: number = NaN;
  readonly centreY: number = NaN;
  readonly centreZ: number = NaN;
  /** Window coordinates snap to multiples of 2^gridShift subpixels. */
  readonly gridShift: number;
  readonly gridPerPixel: number;
  readonly tiesToEven: boolean;
  /** The half pixel comes off before snapping, in pixels, or after it, in subpixels. */
  readonly earlyShift: number = NaN;
  readonly lateShift: number;
  /** How far from a pixel's centre its samples lie, in subpixels; 0 without multisampling. */
  readonly sampleReach: number;
  /** The pixels that may be drawn. */
  readonly region: Bounds;
  /** 1 if a sample on a horizontal edge belongs to the primitive below the edge, and otherwise 0. */
  readonly topEdgeOwns: number;
  readonly frontIsCounterClockwise: boolean;
  readonly cullFront: boolean;
  readonly cullBack: boolean;
  /** Whether there is a polygon offset. */
  readonly isOffset: boolean;
  readonly offsetFactor: number = NaN;
  readonly offsetUnits: number = NaN;
  readonly offsetClamp: number = NaN;
  /** Whether the unit of polygon offset is that of floats; and if it is not, the depth that all the units make. */
  readonly hasFloatDepth: boolean;
  readonly fixedOffset: number = NaN;
  /** In pixels; whole ones without multisampling. */
  readonly lineWidth: number = NaN;
  readonly drawLevelStarts: boolean;
  readonly maxPointSize: number = NaN;
  readonly keepOutsidePoints: boolean;
  /** The words of a vertex record at which gl_ClipDistance and gl_CullDistance start. */
  readonly clipDistances: number;
  readonly cullDistances: number;
  /** One bit for each clip distance that is enabled and that the shader has. */
  readonly enabledClipDistances: number;
  readonly cullDistanceCount: number;
  /** How many `noperspective` scalars follow the smooth ones. */
  readonly noperspective: number;

  constructor(
    readonly kind: PrimitiveKind,
    raster: RasterState,
    surface: Surface,
    rules: Rules,
    varyings?: Varyings,
  ) {
    const { viewport, upperLeftOrigin } = raster;
    this.rasterKind = kind === 'triangle' && raster.outlineTriangles ? 'line' : kind;
    this.zeroToOneDepth = raster.zeroToOneDepth;
    this.depthClamp = raster.depthClamp;
    this.scaleX = viewport.width / 2;
    this.scaleY = viewport.height / (upperLeftOrigin ? -2 : 2);
    this.scaleZ = depthScale(raster);
    this.centreX = fround(viewport.x + this.scaleX);
    this.centreY = fround(viewport.y + viewport.height / 2);
    this.centreZ = depthCentre(raster);
    this.gridShift = SUBPIXEL_BITS - rules.subpixelBits;
    this.gridPerPixel = 1 << rules.subpixelBits;
    this.tiesToEven = rules.pointAndLineTies === 'even';
    this.earlyShift = earlyShift(surface.samples);
    this.lateShift = ((0.5 - this.earlyShift) * SUBPIXELS) | 0;
    this.sampleReach = surface.samples > 1 ? (SAMPLE_REACH * SUBPIXELS) | 0 : 0;
    this.region = { left: 0, bottom: 0, right: surface.width | 0, top: surface.height | 0 };
    if (raster.scissorTest) intersectBounds(this.region, raster.scissor);
    if (this.rasterKind === 'triangle' || rules.cutWidePrimitives) intersectBounds(this.region, viewport);
    // An origin at the upper left mirrors the picture, and with it the fill rule and the winding.
    this.topEdgeOwns = (rules.horizontalEdge === 'top') === upperLeftOrigin ? 0 : 1;
    this.frontIsCounterClockwise = (raster.frontFace === CCW) !== upperLeftOrigin;
    this.cullFront = raster.cullEnabled && raster.cullFace !== BACK;
    this.cullBack = raster.cullEnabled && raster.cullFace !== FRONT;
    const isOffset = raster.outlineTriangles ? raster.polygonOffsetLine : raster.polygonOffsetFill;
    this.offsetFactor = isOffset ? raster.polygonOffsetFactor : 0;
    this.offsetUnits = isOffset ? raster.polygonOffsetUnits : 0;
    this.offsetClamp = raster.polygonOffsetClamp;
    this.hasFloatDepth = surface.depthBits === 32 || (rules.floatPolygonOffset && surface.depthBits === 24);
    if (rules.padPolygonOffset && !this.hasFloatDepth) {
      this.offsetUnits = fround(this.offsetUnits + Math.sign(this.offsetUnits) / (2 * rules.polygonOffsetSteps));
    }
    const step = this.hasFloatDepth ? 0 : rules.polygonOffsetSteps / ((1 << surface.depthBits) - 1);
    this.fixedOffset = fround(this.offsetUnits * step);
    this.isOffset = this.offsetFactor !== 0 || this.offsetUnits !== 0;
    const roundsDown = this.tiesToEven && raster.lineWidth % 2 === 0.5;
    const lineWidth = surface.samples > 1 ? raster.lineWidth : Math.round(raster.lineWidth) - Number(roundsDown);
    this.lineWidth = Math.min(Math.max(lineWidth, 1), rules.maxLineWidth);
    this.drawLevelStarts = rules.drawLevelStarts;
    this.maxPointSize = rules.maxPointSize;
    this.keepOutsidePoints = rules.keepOutsidePoints && kind === 'point';
    this.clipDistances = (VERTEX.size >> 2) + (varyings?.clipDistances.offset ?? 0);
    this.cullDistances = (VERTEX.size >> 2) + (varyings?.cullDistances.offset ?? 0);
    this.enabledClipDistances = raster.clipDistances & ((1 << (varyings?.clipDistances.count ?? 0)) - 1);
    this.cullDistanceCount = varyings?.cullDistances.count ?? 0;
    this.noperspective = varyings?.noperspective ?? 0;
  }
}

/** Whether a triangle with this signed area faces the front. */
export function isFrontFacing(area: number, settings: GeometrySettings): boolean {
  return area > 0 === settings.frontIsCounterClockwise;
}

/** Writes the settings where the generated stages read them. */
export function writeSettings({ i32, f32 }: HeapViews, address: number, settings: GeometrySettings): void {
  f32[(address + SETTINGS.scaleX) >> 2] = settings.scaleX;
  f32[(address + SETTINGS.scaleY) >> 2] = settings.scaleY;
  f32[(address + SETTINGS.scaleZ) >> 2] = settings.scaleZ;
  f32[(address + SETTINGS.centreX) >> 2] = settings.centreX;
  f32[(address + SETTINGS.centreY) >> 2] = settings.centreY;
  f32[(address + SETTINGS.centreZ) >> 2] = settings.centreZ;
  f32[(address + SETTINGS.gridPerPixel) >> 2] = settings.gridPerPixel;
  f32[(address + SETTINGS.earlyShift) >> 2] = settings.earlyShift;
  f32[(address + SETTINGS.offsetFactor) >> 2] = settings.offsetFactor;
  f32[(address + SETTINGS.offsetUnits) >> 2] = settings.offsetUnits;
  f32[(address + SETTINGS.offsetClamp) >> 2] = settings.offsetClamp;
  f32[(address + SETTINGS.fixedOffset) >> 2] = settings.fixedOffset;
  f32[(address + SETTINGS.lineWidth) >> 2] = settings.lineWidth;
  f32[(address + SETTINGS.maxPointSize) >> 2] = settings.maxPointSize;
  i32[(address + SETTINGS.gridShift) >> 2] = settings.gridShift;
  i32[(address + SETTINGS.lateShift) >> 2] = settings.lateShift;
  i32[(address + SETTINGS.sampleReach) >> 2] = settings.sampleReach;
  i32[(address + SETTINGS.topEdgeOwns) >> 2] = settings.topEdgeOwns;
  i32[(address + SETTINGS.left) >> 2] = settings.region.left;
  i32[(address + SETTINGS.bottom) >> 2] = settings.region.bottom;
  i32[(address + SETTINGS.right) >> 2] = settings.region.right;
  i32[(address + SETTINGS.top) >> 2] = settings.region.top;
  i32[(address + SETTINGS.zeroToOneDepth) >> 2] = settings.zeroToOneDepth ? -1 : 0;
  i32[(address + SETTINGS.depthClamp) >> 2] = settings.depthClamp ? -1 : 0;
  i32[(address + SETTINGS.keepOutsidePoints) >> 2] = settings.keepOutsidePoints ? -1 : 0;
  i32[(address + SETTINGS.tiesToEven) >> 2] = settings.tiesToEven ? -1 : 0;
  i32[(address + SETTINGS.frontIsCounterClockwise) >> 2] = settings.frontIsCounterClockwise ? -1 : 0;
  i32[(address + SETTINGS.cullFront) >> 2] = settings.cullFront ? -1 : 0;
  i32[(address + SETTINGS.cullBack) >> 2] = settings.cullBack ? -1 : 0;
  i32[(address + SETTINGS.hasFloatDepth) >> 2] = settings.hasFloatDepth ? -1 : 0;
  i32[(address + SETTINGS.drawLevelStarts) >> 2] = settings.drawLevelStarts ? -1 : 0;
}
