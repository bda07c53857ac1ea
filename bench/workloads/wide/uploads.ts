// Workloads that upload textures and vertices in every frame.
import { clear, seededRandom, setAttributes, SQUARE, type Workload } from '../../workload.ts';
import { passOf, screenPass, screenRectangle } from '../kit/screen.ts';
import { landscape, newTexture, paintedBytes } from '../kit/textures.ts';

export const video: Workload = {
  name: 'video',
  description: 'three video frames of 1024x1024, each uploaded as Y, U and V planes and converted to RGB',
  setUp(gl) {
    const { uniform } = screenPass(
      gl,
      `uniform sampler2D planeY, planeU, planeV;
      const mat3 TO_RGB = mat3(1.0, 1.0, 1.0, 0.0, -0.344, 1.772, 1.402, -0.714, 0.0);
      void main() {
        vec3 yuv = vec3(texture(planeY, uv).r, texture(planeU, uv).r - 0.5, texture(planeV, uv).r - 0.5);
        result = vec4(TO_RGB * yuv, 1.0);
      }`,
    );
    const draw = screenRectangle(gl);
    const scenery = landscape(0.05);
    const planes = [
      { name: 'planeY', side: 1024, weights: [0.299, 0.587, 0.114, 0] },
      { name: 'planeU', side: 512, weights: [-0.169, -0.331, 0.5, 0.5] },
      { name: 'planeV', side: 512, weights: [0.5, -0.419, -0.081, 0.5] },
    ].map(({ name, side, weights }, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      newTexture(gl, gl.TEXTURE_2D);
      gl.uniform1i(uniform(name), unit);
      const bytes = paintedBytes(side, (u, v) => [
        scenery(u, v).reduce((sum, part, at) => sum + part * weights[at], 0),
      ]);
      return { side, bytes };
    });
    const pixel = new Uint8Array(4);
    return () => {
      for (let frame = 0; frame < 3; frame++) {
        planes.forEach(({ side, bytes }, unit) => {
          gl.activeTexture(gl.TEXTURE0 + unit);
          gl.texImage2D(gl.TEXTURE_2D, 0, gl.LUMINANCE, side, side, 0, gl.LUMINANCE, gl.UNSIGNED_BYTE, bytes);
        });
        draw();
        // Reading stands for showing the frame, so that neither side may skip it.
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
      }
    };
  },
};

const FLAT_VERTEX = `layout(location = 0) in vec2 position;
layout(location = 1) in vec2 coordinate;
out vec2 uv;
void main() {
  uv = coordinate;
  gl_Position = vec4(position, 0.0, 1.0);
}`;

const TILE = `uniform sampler2D picture;
in vec2 uv;
out vec4 result;
void main() { result = texture(picture, uv); }`;

const GLYPH = `uniform sampler2D atlas;
in vec2 uv;
out vec4 result;
void main() {
  float field = texture(atlas, uv).a, edge = 0.7 * fwidth(field) + 0.001;
  float ink = smoothstep(0.6 - edge, 0.6 + edge, field), halo = smoothstep(0.35 - edge, 0.35 + edge, field);
  result = vec4(mix(vec3(1.0), vec3(0.1, 0.1, 0.2), ink), 1.0) * halo;
}`;

/** The vertices of a square that shows one cell of a texture of `cells` by `cells`. */
function square([x, y]: number[], radius: number, cell = 0, cells = 1): number[] {
  const [column, row] = [cell % cells, Math.floor(cell / cells)];
  return SQUARE.flatMap(([right, up]) => [
    x + right * radius,
    y + up * radius,
    (column + (right + 1) / 2) / cells,
    (row + (up + 1) / 2) / cells,
  ]);
}

export const mapTiles: Workload = {
  name: 'map-tiles',
  description: '16 map tiles that are uploaded and mipmapped, under 4,000 distance-field glyphs from a streamed buffer',
  setUp(gl) {
    const [tileCount, tileSide, glyphSide, glyphCount] = [16, 256, 32, 4000];
    const [tilePass, glyphPass] = [passOf(gl, FLAT_VERTEX, TILE), passOf(gl, FLAT_VERTEX, GLYPH)];
    const scenery = landscape(0.1);
    const vertices: number[] = [];
    const tiles = Array.from({ length: tileCount }, (_, tile) => {
      const [column, row] = [tile % 4, tile >> 2];
      vertices.push(...square([(column - 1.5) * 0.48, (row - 1.5) * 0.48], 0.24));
      const bytes = paintedBytes(tileSide, (u, v) => scenery((column + u) / 4, (row + v) / 4));
      return { texture: newTexture(gl, gl.TEXTURE_2D, gl.LINEAR_MIPMAP_LINEAR), bytes };
    });

    const atlas = newTexture(gl, gl.TEXTURE_2D);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.ALPHA, 8 * glyphSide, 8 * glyphSide, 0, gl.ALPHA, gl.UNSIGNED_BYTE, null);
    const glyphs = Array.from({ length: 64 }, (_, glyph) =>
      paintedBytes(glyphSide, (u, v) => {
        const bowl = Math.abs(Math.hypot(u - 0.5, v - 0.4 - (glyph % 3) / 12) - 0.17);
        const stem = Math.hypot(u - 0.33 - (glyph % 5) / 12, Math.max(Math.abs(v - 0.5) - 0.28, 0));
        return [0.8 - 4 * Math.min(bowl, stem)];
      }),
    );
    const random = seededRandom(26);
    for (let word = 0; word < glyphCount / 8; word++) {
      const [x, y] = [random() * 1.8 - 1, random() * 1.9 - 0.95];
      for (let letter = 0; letter < 8; letter++) {
        vertices.push(...square([x + letter * 0.022, y], 0.02, Math.floor(random() * 64), 8));
      }
    }
    const stream = new Float32Array(vertices);
    setAttributes(gl, stream, [2, 2]);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);

    return () => {
      clear(gl);
      gl.bufferData(gl.ARRAY_BUFFER, stream, gl.STREAM_DRAW);
      tilePass.use();
      tiles.forEach(({ texture, bytes }, tile) => {
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, tileSide, tileSide, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
        gl.generateMipmap(gl.TEXTURE_2D);
        gl.drawArrays(gl.TRIANGLES, tile * SQUARE.length, SQUARE.length);
      });
      glyphPass.use();
      gl.bindTexture(gl.TEXTURE_2D, atlas);
      glyphs.forEach((bytes, glyph) => {
        const [x, y] = [(glyph % 8) * glyphSide, (glyph >> 3) * glyphSide];
        gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, glyphSide, glyphSide, gl.ALPHA, gl.UNSIGNED_BYTE, bytes);
      });
      gl.drawArrays(gl.TRIANGLES, tileCount * SQUARE.length, glyphCount * SQUARE.length);
    };
  },
};
