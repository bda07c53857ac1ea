// The meshes that go into a merge: their checks, and their conversion to the merged batch's format.
import { gather, scatter } from '../buffers/attribute-values.ts';
import { IndexBuffer } from '../buffers/index-buffer.ts';
import { rangeOf, widen } from '../buffers/indices.ts';
import type { VertexBuffer } from '../buffers/vertex-buffer.ts';
import { VertexFormat, type Attribute, type AttributeDefinition } from '../buffers/vertex-format.ts';
import { MODES, toList, type Mode } from '../drawing/modes.ts';
import { BatchError, checkChoice } from '../errors.ts';
import type { AtlasRegion } from './atlas.ts';
import type { TransformLayout } from './transform.ts';

export interface Mesh<Material = unknown> {
  vertices: VertexBuffer;
  indices?: IndexBuffer | ArrayLike<number>;
  /** 'triangles' by default. */
  mode?: Mode;
  /** Any value. Meshes share a batch if theirs are the same value. */
  material?: Material;
  /** An affine 4x4 matrix, column by column. The identity by default. */
  transform?: ArrayLike<number>;
  /** Where the mesh's texture lies in an atlas. */
  region?: AtlasRegion;
}

/** What the attributes that a merge changes are called. Each is called by its role unless it is named here. */
export type AttributeNames = Partial<Record<keyof typeof ROLES, string>>;

/** The sizes that an attribute in each role may have. */
const ROLES = { position: [2, 3], normal: [3, 4], tangent: [3, 4], uv: [2, 3, 4] };

export interface MergedFormat {
  format: VertexFormat;
  layout: TransformLayout;
  uv: string;
}

/** The first mesh's format, with floats for whatever changes: a transformed value may not fit the type that it had. */
export function mergedFormatOf(meshes: readonly Mesh[], names: AttributeNames): MergedFormat {
  const { format: source, name: buffer } = meshes[0].vertices;
  const { position = 'position', normal = 'normal', tangent = 'tangent', uv = 'uv' } = names;
  const hasAtlas = meshes.some(({ region }) => region !== undefined);
  const definitions: Record<string, AttributeDefinition> = Object.fromEntries(
    source.attributes.map((attribute) => [attribute.name, attribute]),
  );
  for (const [role, name] of Object.entries({ position, normal, tangent, ...(hasAtlas && { uv }) })) {
    const attribute = source.find(name);
    if (attribute === undefined && (role === 'normal' || role === 'tangent') && names[role] === undefined) continue;
    const sizes = ROLES[role as keyof typeof ROLES];
    if (attribute?.columns !== 1 || attribute.fetch === 'integer' || !sizes.includes(attribute.size)) {
      throw new BatchError(
        `To be merged, vertex buffer "${buffer}" needs an attribute "${name}" of ${sizes.join(' or ')} components, fetched as floats.`,
      );
    }
    definitions[name] = { type: 'f32', size: role === 'position' ? 3 : attribute.size };
  }
  const format = new VertexFormat(definitions);
  const floatOf = (name: string): number | undefined =>
    format.find(name) === undefined ? undefined : format.find(name)!.offset / 4;
  const layout = {
    stride: format.stride / 4,
    position: floatOf(position)!,
    normal: floatOf(normal),
    tangent: floatOf(tangent),
    handedness: format.find(tangent)?.size === 4 ? floatOf(tangent)! + 3 : undefined,
  };
  return { format, layout, uv };
}

function describe(attribute: Attribute | undefined): string {
  if (attribute === undefined) return 'missing';
  const { size, columns, type, fetch } = attribute;
  return `${columns > 1 ? `${columns}x` : ''}${size} ${type} fetched as ${fetch}`;
}

/** Meshes that share a batch have the same attributes, in any order, and the same kind of primitive. */
export function checkAlike(mesh: Mesh, first: Mesh, number: number): void {
  const [own, other] = [mesh.vertices.format, first.vertices.format];
  for (const { name } of own === other ? [] : [...own.attributes, ...other.attributes]) {
    if (describe(own.find(name)) === describe(other.find(name))) continue;
    throw new BatchError(
      `Cannot merge mesh ${number}: attribute "${name}" is ${describe(own.find(name))} there, and ${describe(other.find(name))} in the first mesh.`,
    );
  }
  if (listModeOf(mesh, number) !== listModeOf(first, 0)) {
    throw new BatchError(
      `Cannot merge mesh ${number}: it has ${listModeOf(mesh, number)}, and the first mesh has ${listModeOf(first, 0)}.`,
    );
  }
}

export function listModeOf({ mode = 'triangles' }: Mesh, number: number): Mode {
  return MODES[checkChoice(`The mode of mesh ${number}`, mode, MODES)].list;
}

/** The mesh's primitives as a list, which can be appended to others. */
export function listOf({ vertices, indices, mode = 'triangles' }: Mesh, number: number): Uint32Array {
  const given =
    indices === undefined
      ? Uint32Array.from({ length: vertices.length }, (_, vertex) => vertex)
      : widen(indices instanceof IndexBuffer ? indices.read() : indices, `mesh ${number}`);
  const highest = rangeOf(given)?.[1] ?? -1;
  if (highest >= vertices.length) {
    throw new BatchError(
      `Mesh ${number} has index ${highest}, but vertex buffer "${vertices.name}" has ${vertices.length} vertices.`,
    );
  }
  return toList(mode, given);
}

/** The buffer's vertices, not yet transformed, in the merged format. */
export function convert(vertices: VertexBuffer, format: VertexFormat): Uint8Array {
  const source = vertices.readBytes();
  const bytes = new Uint8Array(vertices.length * format.stride);
  for (const from of vertices.format.attributes) {
    const to = format.find(from.name)!;
    // What keeps its type is copied as it is stored.
    const values = gather(source, vertices.format.stride, to.type === from.type ? { ...from, fetch: 'float' } : from);
    scatter(bytes, format.stride, { ...to, size: from.size }, values);
  }
  return bytes;
}

/** A copy of converted vertices, with their texture coordinates moved into the region. */
export function remap(
  bytes: Uint8Array,
  { format, uv }: MergedFormat,
  { offset, scale }: AtlasRegion,
  number: number,
): Uint8Array {
  const floats = new Float32Array(bytes.slice().buffer);
  for (let start = format.find(uv)!.offset / 4; start < floats.length; start += format.stride / 4) {
    for (let axis = 0; axis < 2; axis++) {
      const value = floats[start + axis];
      if (!(value >= 0 && value <= 1)) {
        throw new BatchError(
          `Attribute "${uv}" of mesh ${number} holds ${value}. A texture in an atlas cannot repeat, so it must be from 0 to 1.`,
        );
      }
      floats[start + axis] = offset[axis] + scale[axis] * value;
    }
  }
  return new Uint8Array(floats.buffer);
}
