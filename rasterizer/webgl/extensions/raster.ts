// The extensions that add state to the stages from assembly to coverage.
import { GL } from '../../core/formats/enums.ts';
import { float, uint } from '../bindings/idl.ts';
import { command, type Extension } from '../bindings/module.ts';
import { flag } from '../calls/state/capabilities.ts';
import { checkEnum } from '../context/errors.ts';

const LOWER_LEFT_EXT = 0x8ca1;
const UPPER_LEFT_EXT = 0x8ca2;
const NEGATIVE_ONE_TO_ONE_EXT = 0x935e;
const ZERO_TO_ONE_EXT = 0x935f;
const CLIP_ORIGIN_EXT = 0x935c;
const CLIP_DEPTH_MODE_EXT = 0x935d;

const clipControl: Extension = {
  name: 'EXT_clip_control',
  versions: [1, 2],
  enums: {
    LOWER_LEFT_EXT,
    UPPER_LEFT_EXT,
    NEGATIVE_ONE_TO_ONE_EXT,
    ZERO_TO_ONE_EXT,
    CLIP_ORIGIN_EXT,
    CLIP_DEPTH_MODE_EXT,
  },
  calls: {
    clipControlEXT: command([uint, uint], ({ raster }, origin, depth) => {
      checkEnum('clip origin', origin, [LOWER_LEFT_EXT, UPPER_LEFT_EXT]);
      checkEnum('clip depth mode', depth, [NEGATIVE_ONE_TO_ONE_EXT, ZERO_TO_ONE_EXT]);
      raster.upperLeftOrigin = origin === UPPER_LEFT_EXT;
      raster.zeroToOneDepth = depth === ZERO_TO_ONE_EXT;
    }),
  },
  parameters: {
    [CLIP_ORIGIN_EXT]: ({ raster }) => (raster.upperLeftOrigin ? UPPER_LEFT_EXT : LOWER_LEFT_EXT),
    [CLIP_DEPTH_MODE_EXT]: ({ raster }) => (raster.zeroToOneDepth ? ZERO_TO_ONE_EXT : NEGATIVE_ONE_TO_ONE_EXT),
  },
};

const DEPTH_CLAMP_EXT = 0x864f;

const depthClamp: Extension = {
  name: 'EXT_depth_clamp',
  versions: [1, 2],
  enums: { DEPTH_CLAMP_EXT },
  capabilities: { [DEPTH_CLAMP_EXT]: flag((context) => context.raster, 'depthClamp') },
};

const POLYGON_OFFSET_CLAMP_EXT = 0x8e1b;

const polygonOffsetClamp: Extension = {
  name: 'EXT_polygon_offset_clamp',
  versions: [1, 2],
  enums: { POLYGON_OFFSET_CLAMP_EXT },
  calls: {
    polygonOffsetClampEXT: command([float, float, float], ({ raster }, factor, units, clamp) => {
      raster.polygonOffsetFactor = factor;
      raster.polygonOffsetUnits = units;
      raster.polygonOffsetClamp = clamp;
    }),
  },
  parameters: { [POLYGON_OFFSET_CLAMP_EXT]: ({ raster }) => raster.polygonOffsetClamp },
};

const POLYGON_MODE_WEBGL = 0x0b40;
const POLYGON_OFFSET_LINE_WEBGL = 0x2a02;
const LINE_WEBGL = 0x1b01;
const FILL_WEBGL = 0x1b02;

const polygonMode: Extension = {
  name: 'WEBGL_polygon_mode',
  versions: [1, 2],
  enums: { POLYGON_MODE_WEBGL, POLYGON_OFFSET_LINE_WEBGL, LINE_WEBGL, FILL_WEBGL },
  calls: {
    polygonModeWEBGL: command([uint, uint], ({ raster }, face, mode) => {
      checkEnum('face', face, [GL.FRONT_AND_BACK]);
      checkEnum('polygon mode', mode, [LINE_WEBGL, FILL_WEBGL]);
      raster.outlineTriangles = mode === LINE_WEBGL;
    }),
  },
  capabilities: { [POLYGON_OFFSET_LINE_WEBGL]: flag((context) => context.raster, 'polygonOffsetLine') },
  parameters: { [POLYGON_MODE_WEBGL]: ({ raster }) => (raster.outlineTriangles ? LINE_WEBGL : FILL_WEBGL) },
};

export const RASTER_EXTENSIONS: readonly Extension[] = [clipControl, depthClamp, polygonOffsetClamp, polygonMode];
