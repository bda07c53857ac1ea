// A square that hangs over a floor. The first pass draws their depths as the light sees them, and the second looks those up.
// On the left the floor shadows itself; on the right a bias stops that.
import { attribute, BLUE, type GL, panels, shaders, tint, YELLOW } from './kit.ts';

export const size = [384, 192];

const MAP_SIDE = 64;

/** The light shines down at a slant. `inLight` is a point's place in the shadow map, and its depth there. */
const VERTEX = `in vec3 position;
in vec4 tint;
uniform bool isForLight;
out vec3 inLight;
out vec4 vTint;
void main() {
  inLight = vec3(0.7 * (position.x + 0.6 * position.y), 0.7 * position.z, 0.4 * position.x - 0.5 * position.y);
  vec4 inView = vec4(1.7 * position.x, 1.3 * position.z + 1.4 * position.y - 0.1, 0.2 * position.z, 2.2 + 0.4 * position.z);
  gl_Position = isForLight ? vec4(inLight, 1) : inView;
  vTint = tint;
}`;

const FRAGMENT = `in vec3 inLight;
in vec4 vTint;
uniform highp sampler2D shadowMap;
uniform float bias;
void main() {
  vec3 place = 0.5 * inLight + 0.5;
  float nearest = texture(shadowMap, place.xy).r;
  bool isLit = place.z - bias <= nearest;
  color = vec4(vTint.rgb * (isLit ? 1.0 : 0.4), 1);
}`;

function drawSquares(gl: GL): void {
  for (const [half, height, color] of [
    [1, 0, BLUE],
    [0.35, 0.6, YELLOW],
  ] as const) {
    attribute(
      gl,
      'position',
      [-half, half, half, -half].map((x, corner) => [x, height, corner < 2 ? -half : half]),
    );
    tint(gl, color);
    gl.drawArrays(gl.TRIANGLE_FAN, 0, 4);
  }
}

export default function draw(gl: GL): void {
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, MAP_SIDE, MAP_SIDE);
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(
    gl.FRAMEBUFFER,
    gl.DEPTH_ATTACHMENT,
    gl.TEXTURE_2D,
    gl.getParameter(gl.TEXTURE_BINDING_2D),
    0,
  );
  gl.enable(gl.DEPTH_TEST);
  gl.viewport(0, 0, MAP_SIDE, MAP_SIDE);
  gl.clear(gl.DEPTH_BUFFER_BIT);
  const forLight = shaders(gl, VERTEX, 'in vec4 vTint;\nvoid main() {\n  color = vTint;\n}');
  gl.uniform1i(gl.getUniformLocation(forLight, 'isForLight'), 1);
  drawSquares(gl);

  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  const program = shaders(gl, VERTEX, FRAGMENT);
  panels(gl, 2, (panel) => {
    gl.uniform1f(gl.getUniformLocation(program, 'bias'), panel === 0 ? 0 : 0.02);
    drawSquares(gl);
  });
}
