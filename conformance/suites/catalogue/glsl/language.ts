// The language: preprocessor, types, structs, arrays, functions and control flow.
// Conditions and indices vary from pixel to pixel, so neighbours that run together take different paths.

import { rows, type Table } from '../case.ts';
import { inBothStages, type Snippet } from './both-stages.ts';

/** These keep to the loops and indices that appendix A of GLSL ES 1.00 guarantees. */
const IN_BOTH_VERSIONS: Record<string, Snippet> = {
  macros: `
    #define HALF 0.5
    #define SCALE(v, by) ((v) * (by))
    #define TWICE(f, v) f(f(v, HALF), 3.0)
    #define NOTHING()
    #define FLIPPED p.yx
    ---
    c.rg = TWICE(SCALE, FLIPPED + vec2(0.1, -0.2)) NOTHING();
    #undef HALF
    #define HALF 0.2
    c.b = SCALE(/* a, comment */ HALF,
      2.0); // SCALE(`,
  conditionals: `
    #define LEVEL 3
    #if defined(GL_ES) && LEVEL * 2 - 1 == 5 && !defined MISSING
      c.r = p.x;
    #elif 1
      #error skipped
    #endif
    #ifndef LEVEL
      not even GLSL
      #if 1
      #else
      #endif
    #elif (1 << LEVEL | 2) % 7 == 3 && (GL_FRAGMENT_PRECISION_HIGH || 1 / 0)
      c.g = p.y;
    #else
      c.g = 1.0;
    #endif
    #pragma unknown to anyone
    #line 70
    c.b = float(__LINE__ + __VERSION__ / 2) / 255.0;`,
  swizzles: `
    vec4 v = vec4(p, 0.2, 0.8);
    v.zx = v.xz;
    v.wy.y *= 0.7;
    v.ga += v.ts * 0.3;
    v[2] -= v.xxyy.b * 0.4;
    c = v.zyw;`,
  constructors: `
    mat3 m = mat3(p, 1, vec4(p.yx, true, -2), ivec2(p * 3.0));
    mat2 corner = mat2(vec4(m[1], 0.3));
    c = show(m[0] + m[2] * 0.3 + vec3(corner[1], bool(i.x / 8)) + vec3(vec4(float(p), 0.1, int(-2.7 * p.y), 9)));`,
  'assignment-operators': `
    float x = p.x, y = p.y;
    x += y; y -= 0.3; x *= 1.7; y /= 0.6;
    int n = i.x / 4;
    int before = n++;
    int after = --n * 2;
    mat2 m = mat2(1.0, p.x, p.y, 0.5);
    m *= m;
    vec2 v = p;
    v *= m;
    c = show(vec3(x = y = x + y, before + after, (n += 2, v.x + v.y + float(n))));`,
  precedence: `
    c.r = float(i.x - i.y - 3 + i.x * 7 / 3 * 2 + 40) / 255.0;
    c.g = i.x < 8 || i.y < 8 && i.x > 20 ^^ i.y > 3 ? 0.8 : i.x > 15 == i.y > 15 ? 0.4 : 0.0;
    c.b = float(0x1F + 017) / 255.0 + 1e-1 * -p.x + .5 - - -2.E-1;`,
  structs: `
    struct Light { vec3 color; float power; };
    struct Room { Light lamps[2]; bool lit; };
    Light dim(Light light) { light.power *= 0.6; return light; }
    ---
    Room room;
    room.lamps[0] = Light(vec3(p, 0.2), 0.9);
    room.lamps[1] = dim(room.lamps[0]);
    room.lit = i.x > i.y;
    if (room.lit) room.lamps[1].color.bg = p;
    c = room.lamps[1].color * (room.lamps[0].power + room.lamps[1].power);
    if (room.lamps[0] == Light(vec3(p.xx, 0.2), 0.9)) c = vec3(1.0);`,
  'arrays-in-loops': `
    float last(float values[4]) { values[0] = 9.0; return values[3]; }
    ---
    const int COUNT = 2 * 2;
    float powers[COUNT];
    powers[0] = p.x * 0.6 + 0.1;
    for (int n = 1; n < COUNT; n++) powers[n] = powers[n - 1] * (p.y * 0.6 + 0.5);
    c.b = last(powers);
    for (int n = 0; n < 2; n++) c[n] = powers[n];`,
  'out-and-inout': `
    void split(in vec2 v, out float low, out float high) { low = min(v.x, v.y); high = max(v.x, v.y); v = vec2(0); }
    void swap(inout float a, inout float b) { float kept = a; a = b; b = kept; }
    void shift(inout vec2 v) { if (v.x > 0.6) return; v += vec2(0.3, 0.1); }
    ---
    split(p, c.r, c.g);
    if (i.x / 3 * 3 == i.x) swap(c.r, c.b);
    shift(c.bg);`,
  'overloads-and-scopes': `
    float level = 0.2;
    float pick(float);
    float pick(vec2 v) { return pick(v.y) + level; }
    float pick(int n) { level += 0.2; return float(n) / 40.0; }
    float pick(float level) { return level * 0.7; }
    ---
    c.r = pick(i.x);
    c.g = pick(p);
    { float level = level + p.x * 0.3; { vec2 p = p.yx; c.b = level * p.x; } }`,
  'divergent-branches': `
    if (i.x / 2 * 2 == i.x) {
      if (i.y > i.x) c.r = p.y; else if (i.y > 9) c.g = p.x; else c = vec3(0.4);
      c.b += 0.2;
    } else if (i.y / 3 * 3 == i.y) return vec3(p, 1.0);
    c.g += 0.2;`,
  'divergent-break-and-continue': `
    for (int a = 0; a < 6; a++) {
      if (a * 5 > i.x) break;
      for (float b = 5.0; b > 0.0; b -= 1.0) {
        if (int(b) + a == i.y / 3) continue;
        if (int(b) * 7 < i.y - a) break;
        c.r += 0.031;
      }
      if (a == i.y / 5) continue;
      c.g += 0.153;
    }`,
  'return-from-a-loop': `
    float escape(vec2 seed) {
      vec2 z = seed;
      for (int n = 0; n < 6; n++) {
        if (abs(z.x) + abs(z.y) > 2.0) return float(n) * 0.153;
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + seed;
      }
      return 1.0;
    }
    ---
    c = vec3(escape(p * 3.0 - vec2(2.0, 1.5)), escape(p.yx * 2.0 - 1.0), 0.4);`,
  'short-circuits': `
    bool mark(inout float channel, bool result) { channel += 0.4; return result; }
    ---
    bool either = i.x > 20 || mark(c.r, i.y > 10);
    bool both = either && mark(c.g, i.x > 5);
    bool chosen = i.x > i.y ? mark(c.b, both) : mark(c.r, !both);
    if (chosen) c += 0.2;`,
  'constant-expressions': `
    const vec3 AXIS = normalize(vec3(1, 2, 2));
    const mat2 TURN = mat2(0, 1, -1, 0) * 0.7;
    const int COUNT = int(max(2.0, floor(3.7))) + ivec2(4, 1).y;
    ---
    lowp float table[COUNT];
    table[COUNT - 1] = AXIS.z;
    c = show(vec3(TURN * p, table[3]) + AXIS * float(gl_MaxVertexAttribs >= 8));`,
};

const ONLY_IN_300: Record<string, Snippet> = {
  'dynamic-array-reads': `
    const vec3 COLORS[] = vec3[](vec3(1, 0.2, 0), vec3(0, 0.8, 0.4), vec3(0.2, 0.4, 1));
    ---
    float weights[5] = float[5](0.2, p.x, 0.6, p.y, 1.0);
    c = COLORS[i.x % COLORS.length()] * weights[(i.x + i.y) % 5];`,
  'dynamic-array-writes': `
    vec2 slots[4] = vec2[4](vec2(0), vec2(0.2), vec2(0.4), vec2(0.6));
    int n = i.x % 3;
    slots[n++] = p;
    if (i.y % 3 == 0) slots[n].y += 0.4;
    c = vec3(slots[i.y / 8], slots[1].y);`,
  'dynamic-vector-and-matrix-indices': `
    mat3 m = mat3(0.2, 0.4, 0.6, p, 0.8, 1, p.yx);
    m[i.x % 3][i.y % 3] = 0.0;
    c = m[i.y / 11];
    c[i.x / 11] += vec4(p, 0.2, 0.4)[i.y % 4] * 0.3;`,
  'dynamic-index-into-structs': `
    struct Cell { int count; float values[3]; };
    void bump(inout float value) { value += 0.4; }
    ---
    Cell grid[2] = Cell[2](Cell(1, float[3](0.2, p.x, 0.4)), Cell(2, float[3](p.y, 0.0, 0.6)));
    bump(grid[i.x % 2].values[i.y % 3]);
    Cell cell = grid[i.x / 16];
    c = vec3(cell.values[0], cell.values[cell.count], cell.values[2]);`,
  'arrays-as-values': `
    int[3] rotated(int v[3]) { return int[3](v[1], v[2], v[0]); }
    ---
    int a[3] = int[3](i.x / 8, i.y / 8, 2), b[3] = a;
    if (i.x % 2 == 0) b = rotated(a);
    c = vec3(a == b, float(rotated(b)[0]) / 3.0, float(b.length()) * 0.2);`,
  'while-and-do': `
    int n = i.x + i.y * 32 + 1, steps = 0;
    while (n != 1) { n = n % 2 == 0 ? n / 2 : 3 * n + 1; steps++; }
    do { c.g += 0.09; if (++n % 3 == 0) continue; c.b += 0.11; } while (n < i.x / 3);
    c.r = float(steps) / 255.0;`,
  'loop-forms': `
    int n = i.x;
    for (;;) { if ((n -= 5) < 0) break; c.r += 0.15; }
    for (int a = 0, b = i.y; bool more = a < b; a += 2, b--) c.g += 0.09;
    for (uint bits = uint(i.x ^ i.y); bits != 0u; bits &= bits - 1u) c.b += 0.2;`,
  'switch-falls-through': `
    switch (i.x % 7) {
      case 0: c.r = 0.8;
      case 1: case -1: c.g = 0.6; break;
      default: c.b = 0.4;
      case 2 + 1: if (i.y % 2 == 0) break; c.r += 0.4; break;
      case 5: return vec3(p, 1);
    }`,
  'switch-in-a-loop': `
    for (int n = 0; n < 5; n++) {
      switch (uint(i.x + n * i.y) % 4u) {
        case 0u: continue;
        case 1u: switch (n) { case 2: c.b += 0.6; break; default: c.b += 0.09; } c.r += 0.09; break;
        case 2u: for (int m = 0; m < n; m++) { if (m == 2) break; c.r += 0.09; }
      }
      c.g += 0.16;
    }`,
  'non-square-matrices': `
    mat2x3 tall = mat2x3(p, 1, 0.3, p.yx);
    mat4x2 wide = mat4x2(mat3(0.7)) + p.x;
    c = show((tall * wide) * vec4(p, 0.3, 0.1) + vec3(vec3(p, 1) * tall, mat3(tall)[2].z));`,
  'integer-assignment-operators': `
    uvec3 v = uvec3(i, i.x + i.y);
    v <<= 3; v ^= v.yzx; v |= 5u; v *= 3u; v >>= uvec3(0, 1, 2); v %= 251u; v &= ~2u;
    c = vec3(v) / 255.0;`,
};

export const language: Table = {
  ...rows('100-*', IN_BOTH_VERSIONS, (snippet) => inBothStages(100, snippet)),
  ...rows('300-*', { ...IN_BOTH_VERSIONS, ...ONLY_IN_300 }, (snippet) => inBothStages(300, snippet)),
};
