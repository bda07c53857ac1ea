// The extensions that add to GLSL ES 3.00: clip and cull distances, more ways to interpolate, and shading by sample.
import type { Extension } from '../bindings/module.ts';
import type { Capability } from '../context/context.ts';
import { SHADER_LIMITS } from '../context/limits.ts';

/** An extension's enums, each with the value that `getParameter` gives for it. */
function constants(table: Record<string, [name: number, value: number]>): Pick<Extension, 'enums' | 'parameters'> {
  return {
    enums: Object.fromEntries(Object.entries(table).map(([key, [name]]) => [key, name])),
    parameters: Object.fromEntries(Object.values(table).map(([name, value]) => [name, () => value])),
  };
}

const CLIP_DISTANCE0 = 0x3000;
const PLANES = Array.from({ length: SHADER_LIMITS.maxClipDistances }, (_, plane) => plane);

function clipDistanceSwitch(plane: number): Capability {
  const bit = 1 << plane;
  return {
    get: ({ raster }) => (raster.clipDistances & bit) !== 0,
    set({ raster }, enabled) {
      raster.clipDistances = enabled ? raster.clipDistances | bit : raster.clipDistances & ~bit;
    },
  };
}

const distanceLimits = constants({
  MAX_CLIP_DISTANCES_WEBGL: [0x0d32, SHADER_LIMITS.maxClipDistances],
  MAX_CULL_DISTANCES_WEBGL: [0x82f9, SHADER_LIMITS.maxCullDistances],
  MAX_COMBINED_CLIP_AND_CULL_DISTANCES_WEBGL: [0x82fa, SHADER_LIMITS.maxCombinedClipAndCullDistances],
});

export const SHADING_EXTENSIONS: readonly Extension[] = [
  {
    name: 'WEBGL_clip_cull_distance',
    glslName: 'GL_ANGLE_clip_cull_distance',
    enums: {
      ...distanceLimits.enums,
      ...Object.fromEntries(PLANES.map((plane) => [`CLIP_DISTANCE${plane}_WEBGL`, CLIP_DISTANCE0 + plane])),
    },
    parameters: distanceLimits.parameters,
    capabilities: Object.fromEntries(PLANES.map((plane) => [CLIP_DISTANCE0 + plane, clipDistanceSwitch(plane)])),
  },
  {
    name: 'OES_shader_multisample_interpolation',
    // The least that the specification allows. In fact an offset is neither rounded nor clamped.
    ...constants({
      MIN_FRAGMENT_INTERPOLATION_OFFSET_OES: [0x8e5b, -0.5],
      MAX_FRAGMENT_INTERPOLATION_OFFSET_OES: [0x8e5c, 0.5],
      FRAGMENT_INTERPOLATION_OFFSET_BITS_OES: [0x8e5d, 4],
    }),
  },
  { name: 'OES_sample_variables' },
  { name: 'NV_shader_noperspective_interpolation' },
  { name: 'EXT_conservative_depth' },
].map((extension) => ({ glslName: `GL_${extension.name}`, ...extension, versions: [2] }));
