// A lookup as the filters see it: a cube map's direction has become a place on a face, and an array's layer a number.
import type { TextureLookup } from '../../compiler/environment.ts';
import { type Float4, Int, type Int4, type Pointer } from '../../compiler/wasm/index.ts';
import { GL } from '../../core/formats/enums.ts';
import { FORMATS } from '../../core/formats/formats.ts';
import { projectOntoCube } from './cube.ts';
import type { TextureKey } from './key.ts';
import type { LookupProbe } from './lookup-probe.ts';
import { loadLevel } from './record.ts';

export interface SampleRequest {
  /** One for each axis that is filtered. */
  readonly coordinates: readonly Float4[];
  /** The layer or the face, if the texture has any. */
  readonly layer: readonly Int4[];
  readonly reference?: Float4;
  readonly offset?: readonly number[];
  /** An explicit level of detail. */
  readonly level?: Float4;
  /** Whether it happens to be the same in all lanes, which changes no result. */
  readonly levelIsUniform: boolean;
  readonly bias?: Float4;
  /** Each lane's derivatives along x and along y. Without them or a level, the quad's differences serve. */
  readonly gradients?: readonly (readonly Float4[])[];
  /** Whether all four lanes share one level of detail. */
  readonly perQuad: boolean;
  readonly probe?: LookupProbe;
}

/** As `dFdx` and `dFdy` give them. */
function derivatives(values: readonly Float4[]): Float4[][] {
  return [
    values.map((value) => value.shuffle([1, 1, 3, 3]).sub(value.shuffle([0, 0, 2, 2]))),
    values.map((value) => value.shuffle([1, 1]).sub(value.shuffle([0, 0]))),
  ];
}

export function toSampleRequest(
  key: TextureKey,
  record: Pointer,
  lookup: TextureLookup,
  probe?: LookupProbe,
): SampleRequest {
  const { coordinates, reference, offset, lod } = lookup;
  const request: SampleRequest = {
    coordinates,
    layer: [],
    reference: FORMATS[key.format].encoding === 'unorm' ? reference?.clamp(0, 1) : reference,
    offset,
    level: lod.kind === 'explicit' ? lod.level : undefined,
    levelIsUniform: lod.kind === 'explicit' && lod.isUniform === true,
    bias: lod.kind === 'implicit' ? lod.bias : undefined,
    gradients: lod.kind === 'gradient' ? [lod.dx, lod.dy] : undefined,
    perQuad: lod.kind === 'implicit' && lod.bias === undefined,
    probe,
  };
  if (key.target === GL.TEXTURE_2D_ARRAY) {
    const lastLayer = loadLevel(key, record, Int.of(0)).size[2].sub(1).toFloat();
    const layer = coordinates[2].clamp(0, lastLayer).roundSmallToInt();
    return { ...request, coordinates: coordinates.slice(0, 2), layer: [layer] };
  }
  if (key.target !== GL.TEXTURE_CUBE_MAP) return request;
  // The pixels of a quad may lie on different faces, so the reference gives each its own level.
  const { face, ...onFace } = projectOntoCube(coordinates, request.gradients ?? derivatives(coordinates));
  return { ...request, ...onFace, layer: [face], perQuad: request.perQuad && key.mipFilter === 'none' };
}
