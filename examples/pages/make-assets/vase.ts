// A vase that turns on a wooden stand, as binary glTF with Draco meshes and JPEG textures.
import { type Accessor, Document, type GLTF, type Node, NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { type BufferGeometry, CylinderGeometry, LatheGeometry, SplineCurve, Vector2 } from 'three';
import { porcelain, wood } from './pictures.ts';

/** Radius and height, from the foot to the lip. */
const OUTLINE = [
  [0.36, 0.2],
  [0.42, 0.34],
  [0.7, 0.8],
  [0.76, 1.2],
  [0.52, 1.65],
  [0.25, 1.95],
  [0.25, 2.2],
  [0.4, 2.42],
];
const SECONDS_A_TURN = 12;

export async function vase(): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();

  const accessor = (type: GLTF.AccessorType, values: Iterable<number>): Accessor =>
    document.createAccessor().setBuffer(buffer).setType(type).setArray(Float32Array.from(values));

  function part(name: string, { attributes, index }: BufferGeometry, jpeg: Uint8Array, roughness: number): Node {
    const material = document
      .createMaterial(name)
      .setBaseColorTexture(document.createTexture(name).setImage(jpeg).setMimeType('image/jpeg'))
      .setMetallicFactor(0)
      .setRoughnessFactor(roughness)
      .setDoubleSided(true);
    // glTF counts v from the top of a picture.
    const coordinates = attributes.uv.array.map((value, at) => (at % 2 === 0 ? value : 1 - value));
    const primitive = document
      .createPrimitive()
      .setMaterial(material)
      .setIndices(document.createAccessor().setBuffer(buffer).setArray(Uint16Array.from(index!.array)))
      .setAttribute('POSITION', accessor('VEC3', attributes.position.array))
      .setAttribute('NORMAL', accessor('VEC3', attributes.normal.array))
      .setAttribute('TEXCOORD_0', accessor('VEC2', coordinates));
    return document.createNode(name).setMesh(document.createMesh(name).addPrimitive(primitive));
  }

  const outline = new SplineCurve(OUTLINE.map(([radius, height]) => new Vector2(radius, height))).getSpacedPoints(40);
  const body = new LatheGeometry(outline, 48);
  body.normalizeNormals();
  const turntable = document
    .createNode('turntable')
    .addChild(part('vase', body, porcelain(), 0.25))
    .addChild(part('stand', new CylinderGeometry(1, 1.08, 0.2, 48).translate(0, 0.1, 0), wood(), 0.6));
  document.getRoot().setDefaultScene(document.createScene().addChild(turntable));

  const shares = [0, 0.25, 0.5, 0.75, 1];
  const sampler = document
    .createAnimationSampler()
    .setInput(
      accessor(
        'SCALAR',
        shares.map((share) => share * SECONDS_A_TURN),
      ),
    )
    .setOutput(
      accessor(
        'VEC4',
        shares.flatMap((share) => [0, Math.sin(share * Math.PI), 0, Math.cos(share * Math.PI)]),
      ),
    );
  const channel = document
    .createAnimationChannel()
    .setTargetNode(turntable)
    .setTargetPath('rotation')
    .setSampler(sampler);
  document.createAnimation('turn').addSampler(sampler).addChannel(channel);

  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  return new NodeIO()
    .registerExtensions([KHRDracoMeshCompression])
    .registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule() })
    .writeBinary(document);
}
