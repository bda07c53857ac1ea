// Shaders that index arrays with values that are known only as they run.
import { seededRandom, type Workload } from '../../workload.ts';
import { screenShader } from '../kit/screen.ts';
import { landscape, pictureTexture } from '../kit/textures.ts';

export const medianFilter: Workload = screenShader({
  name: 'median-filter',
  description: 'removes noise from a picture by an insertion sort of 9 texels in local arrays',
  size: 384,
  fragment: `
  uniform sampler2D picture;

  void main() {
    vec3 colors[9];
    float keys[9];
    int count = 0;
    for (int y = -1; y <= 1; y++) {
      for (int x = -1; x <= 1; x++) {
        vec3 color = texture(picture, uv + vec2(x, y) / resolution).rgb;
        float key = dot(color, vec3(0.299, 0.587, 0.114));
        int at = count++;
        for (; at > 0 && keys[at - 1] > key; at--) {
          keys[at] = keys[at - 1];
          colors[at] = colors[at - 1];
        }
        keys[at] = key;
        colors[at] = color;
      }
    }
    result = vec4(colors[count / 2], 1.0);
  }`,
  prepare: (gl) => pictureTexture(gl, gl.drawingBufferWidth, landscape(0.4)),
});

const [SHAPES, CORNERS, STOPS] = [16, 8, 8];

export const polygons: Workload = screenShader({
  name: 'polygons',
  description: 'the distance to a polygon and a colour ramp, both from uniform arrays indexed for each pixel',
  size: 768,
  fragment: `
  uniform vec2 corners[${SHAPES * CORNERS}];
  uniform int cornerCounts[${SHAPES}];
  uniform vec4 stops[${STOPS}];

  float signedDistance(vec2 p, int first, int count) {
    float nearest = 1e3, side = 1.0;
    for (int i = 0; i < count; i++) {
      vec2 a = corners[first + i], b = corners[first + (i + 1) % count];
      vec2 edge = b - a, offset = p - a;
      nearest = min(nearest, length(offset - edge * clamp(dot(offset, edge) / dot(edge, edge), 0.0, 1.0)));
      if ((a.y > p.y) != (b.y > p.y) && offset.x < edge.x * offset.y / edge.y) side = -side;
    }
    return side * nearest;
  }

  vec3 ramp(float value) {
    int i = 1;
    while (i < ${STOPS - 1} && stops[i].a < value) i++;
    return mix(stops[i - 1].rgb, stops[i].rgb, smoothstep(stops[i - 1].a, stops[i].a, value));
  }

  void main() {
    vec2 place = mat2(0.96, 0.28, -0.28, 0.96) * uv * 9.0 + 16.0;
    ivec2 tile = ivec2(place);
    int shape = (tile.x * 5 + tile.y * 3) % ${SHAPES};
    float gap = signedDistance(fract(place) - 0.5, shape * ${CORNERS}, cornerCounts[shape]);
    float outline = smoothstep(0.0, 18.0 / resolution.x, abs(gap));
    result = vec4(ramp(0.45 + 1.6 * gap) * outline, 1.0);
  }`,
  prepare(gl, uniform) {
    const random = seededRandom(23);
    const counts = Array.from({ length: SHAPES }, (_, shape) => 3 + (shape % (CORNERS - 2)));
    const corners = counts.flatMap((count) =>
      Array.from({ length: CORNERS }, (_, corner) => {
        const [angle, radius] = [(2 * Math.PI * corner) / count + 0.3, 0.22 + 0.24 * random()];
        return [radius * Math.cos(angle), radius * Math.sin(angle)];
      }).flat(),
    );
    const stops = Array.from({ length: STOPS }, (_, stop) => stop / (STOPS - 1));
    gl.uniform2fv(uniform('corners[0]'), corners);
    gl.uniform1iv(uniform('cornerCounts[0]'), counts);
    gl.uniform4fv(
      uniform('stops[0]'),
      stops.flatMap((at) => [1 - at, 0.3 + 0.6 * random(), at, at]),
    );
  },
});
