// Many small pictures, each read back before the next is drawn, as a test suite or a thumbnail service draws them.
import { mat4 } from 'gl-matrix';
import { blendOver, clear, useShaders, type Workload } from '../../workload.ts';
import { gridMesh, MODEL_INPUTS, MODEL_VERTEX, setCamera, sphere } from '../kit/models.ts';
import { screenPass, screenRectangle } from '../kit/screen.ts';
import { bricks, surfaceTexture } from '../kit/textures.ts';

/** The frame that draws and reads `count` pictures. */
function pictures(gl: WebGL2RenderingContext, count: number, draw: (picture: number) => void): () => void {
  const side = gl.drawingBufferWidth;
  const pixels = new Uint8Array(side * side * 4);
  return () => {
    for (let picture = 0; picture < count; picture++) {
      clear(gl);
      draw(picture);
      gl.readPixels(0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    }
  };
}

export const thumbnails: Workload = {
  name: 'thumbnails',
  description: '30 views of a textured, lit mesh of 1,536 triangles, each read back',
  size: 200,
  setUp(gl) {
    const uniform = useShaders(
      gl,
      MODEL_VERTEX,
      `${MODEL_INPUTS}
      uniform sampler2D colorMap;
      void main() {
        vec3 n = normalize(worldNormal), l = vec3(0.48, 0.8, 0.36);
        float shine = pow(max(dot(n, normalize(l + normalize(eye - worldPosition))), 0.0), 40.0);
        result = vec4(texture(colorMap, uv).rgb * (0.25 + max(dot(n, l), 0.0)) + 0.3 * shine, 1.0);
      }`,
    );
    setCamera(gl, uniform);
    gl.enable(gl.CULL_FACE);
    surfaceTexture(gl, 256, bricks);
    const [draw, location, model] = [gridMesh(gl, [32, 24], sphere), uniform('model'), new Float32Array(16)];
    return pictures(gl, 30, (view) => {
      mat4.scale(model, mat4.fromYRotation(model, view / 5), [3.5, 3.5, 3.5]);
      gl.uniformMatrix4fv(location, false, model);
      draw();
    });
  },
};

export const icons: Workload = {
  name: 'icons',
  description: '150 gauges of three blended arcs, each read back',
  size: 64,
  setUp(gl) {
    const { uniform } = screenPass(
      gl,
      `uniform vec3 color;
      uniform float radius, share;
      void main() {
        vec2 p = uv * 2.0 - 1.0;
        float gap = abs(length(p) - radius) - 0.09, turned = atan(p.x, p.y) / 6.2831853 + 0.5;
        result = vec4(color, (1.0 - smoothstep(-0.03, 0.03, gap)) * (turned < share ? 1.0 : 0.2));
      }`,
    );
    const [color, radius, share] = ['color', 'radius', 'share'].map(uniform);
    const draw = screenRectangle(gl);
    blendOver(gl);
    return pictures(gl, 150, (icon) => {
      for (let arc = 0; arc < 3; arc++) {
        gl.uniform3f(color, 1 - arc / 2, 0.3 + arc / 3, arc / 2);
        gl.uniform1f(radius, 0.85 - arc / 4);
        gl.uniform1f(share, (icon / 200 + arc * 0.37) % 1);
        draw();
      }
    });
  },
};
