// Writes a binary glTF 2.0 model: three gears that share a mesh's attributes, with an animation that turns them.
import { ExtrudeGeometry, Path, Shape, Vector2 } from 'three';
import { toCreasedNormals } from 'three/addons/utils/BufferGeometryUtils.js';

const TEETH = 12;
const FLOAT = 5126;

const GEARS = [
  { at: [-1.62, -0.4, 0], spin: 1, color: [0.95, 0.64, 0.25, 1], metallicFactor: 1, roughnessFactor: 0.3 },
  { at: [0, 0.54, 0], spin: -1, color: [0.6, 0.03, 0.04, 1], metallicFactor: 0, roughnessFactor: 0.5 },
  { at: [1.62, -0.4, 0], spin: 1, color: [0.7, 0.78, 0.88, 1], metallicFactor: 1, roughnessFactor: 0.4 },
];

function gearAttributes(): Float32Array[] {
  const corners = Array.from({ length: 4 * TEETH }, (_, at) =>
    new Vector2(at % 4 < 2 ? 1 : 0.78, 0).rotateAround(new Vector2(), (at * Math.PI) / 2 / TEETH),
  );
  const outline = new Shape(corners);
  outline.holes.push(new Path().absarc(0, 0, 0.35, 0, 2 * Math.PI));
  const solid = new ExtrudeGeometry(outline, { depth: 0.3, bevelSize: 0.03, bevelThickness: 0.04, curveSegments: 20 });
  const { position, normal } = toCreasedNormals(solid, 0.3).attributes;
  return [position.array, normal.array] as Float32Array[];
}

/** A GLB file is a header of three words, then chunks that each start with their length and type. */
function glb(document: object, binary: Blob): Blob {
  const text = JSON.stringify(document);
  const json = text.padEnd(4 * Math.ceil(text.length / 4));
  const word = (value: number): Uint32Array<ArrayBuffer> => Uint32Array.of(value);
  const header = ['glTF', word(2), word(28 + json.length + binary.size)];
  return new Blob([...header, word(json.length), 'JSON', json, word(binary.size), 'BIN\0', binary]);
}

export function gearsModel(): Promise<ArrayBuffer> {
  const [positions, normals] = gearAttributes();
  const quarterTurn = (spin: number): Float32Array =>
    Float32Array.of(0, 0, 0, 1, 0, 0, spin * Math.SQRT1_2, Math.SQRT1_2);
  const accessors = [
    { data: positions, type: 'VEC3', count: positions.length / 3, min: [-1.1, -1.1, -0.1], max: [1.1, 1.1, 0.4] },
    { data: normals, type: 'VEC3', count: normals.length / 3 },
    { data: Float32Array.of(0, 1), type: 'SCALAR', count: 2, min: [0], max: [1] },
    ...GEARS.map(({ spin }) => ({ data: quarterTurn(spin), type: 'VEC4', count: 2 })),
  ];
  const arrays = accessors.map(({ data }) => data.slice());
  const startOf = (index: number): number => new Blob(arrays.slice(0, index)).size;
  const document = {
    asset: { version: '2.0' },
    extensionsUsed: ['KHR_materials_clearcoat'],
    scene: 0,
    scenes: [{ nodes: [...GEARS.keys()] }],
    nodes: GEARS.map(({ at }, mesh) => ({ mesh, translation: at })),
    meshes: GEARS.map((_, material) => ({ primitives: [{ attributes: { POSITION: 0, NORMAL: 1 }, material }] })),
    materials: GEARS.map(({ color, metallicFactor, roughnessFactor }) => ({
      pbrMetallicRoughness: { baseColorFactor: color, metallicFactor, roughnessFactor },
      extensions: { KHR_materials_clearcoat: { clearcoatFactor: 0.5 } },
    })),
    animations: [
      {
        samplers: GEARS.map((_, gear) => ({ input: 2, output: 3 + gear })),
        channels: GEARS.map((_, node) => ({ sampler: node, target: { node, path: 'rotation' } })),
      },
    ],
    accessors: accessors.map((each, bufferView) => ({ ...each, data: undefined, bufferView, componentType: FLOAT })),
    bufferViews: arrays.map(({ byteLength }, index) => ({ buffer: 0, byteOffset: startOf(index), byteLength })),
    buffers: [{ byteLength: startOf(arrays.length) }],
  };
  return glb(document, new Blob(arrays)).arrayBuffer();
}
