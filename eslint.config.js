import js from '@eslint/js';
import importX from 'eslint-plugin-import-x';
import tseslint from 'typescript-eslint';

/** The layers, from the bottom up, and what each may import. docs/architecture.md has the same as a picture. */
const MAY_IMPORT = {
  'rasterizer/core': [],
  'rasterizer/compiler': ['rasterizer/core'],
  'rasterizer/stages': ['rasterizer/compiler', 'rasterizer/core'],
  'rasterizer/device': ['rasterizer/stages', 'rasterizer/compiler', 'rasterizer/core'],
  'rasterizer/webgl': ['rasterizer/device', 'rasterizer/compiler', 'rasterizer/core'],
  // It is built on the standard API, and works on any WebGL 2.
  'rasterizer/batch': [],
  // The files directly in rasterizer/ are its entry points, which all from here on may import.
  support: ['rasterizer/compiler'],
  page: ['support'],
  scene: ['page', 'support'],
  golden: ['scene', 'page', 'support'],
  inspector: ['scene', 'page', 'support'],
  reference: ['scene', 'page', 'support'],
  // The robustness fuzzers look inside a context.
  conformance: [
    'reference',
    'scene',
    'page',
    'support',
    'rasterizer/batch',
    'rasterizer/webgl',
    'rasterizer/compiler',
    'rasterizer/core',
  ],
  examples: ['conformance', 'scene', 'page', 'support', 'rasterizer/batch'],
  cli: ['conformance', 'golden', 'inspector', 'reference', 'scene', 'page', 'support'],
  bench: ['cli', 'examples', 'conformance', 'reference', 'scene', 'page', 'support', 'rasterizer/batch'],
};

/** The same for the parts of the compiler. */
const COMPILER_MAY_IMPORT = {
  wasm: [],
  glsl: [],
  ir: ['wasm', 'glsl'],
  passes: ['ir'],
  lower: ['ir', 'glsl', 'wasm'],
  rounding: ['passes', 'lower', 'ir', 'glsl', 'wasm'],
  probes: ['rounding', 'passes', 'lower', 'ir', 'glsl'],
  emit: ['rounding', 'passes', 'ir', 'wasm', 'glsl'],
};

function zonesOf(mayImport, parent = '') {
  const folders = Object.keys(mayImport);
  return folders.map((folder) => ({
    target: parent + folder,
    from: folders
      .filter((other) => other !== folder && !mayImport[folder].includes(other))
      .map((name) => parent + name),
  }));
}

const zones = [
  ...zonesOf(MAY_IMPORT),
  ...zonesOf(COMPILER_MAY_IMPORT, 'rasterizer/compiler/'),
  // The checker's verdicts are worth something only if it shares no arithmetic with what it judges. It takes only
  // the typed trees of shaders.
  { target: 'conformance/checker', from: 'rasterizer', except: ['./index.ts', './compiler/glsl/index.ts'] },
].filter(({ from }) => from.length > 0);

export default tseslint.config(
  { ignores: ['dist', 'out'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['**/*.js', '**/*.mjs', '**/*.cjs'],
    languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['**/*.ts'],
    // The example pages' types need their own packages, so `npm run pages -- --types` checks those.
    ignores: ['**/*.test.ts', 'examples/pages/**'],
    plugins: { 'import-x': importX },
    settings: { 'import-x/extensions': ['.ts'], 'import-x/parsers': { '@typescript-eslint/parser': ['.ts'] } },
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      'import-x/no-restricted-paths': ['error', { zones }],
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      // A JavaScript `if` on a value of the Wasm builder is always true; this rule catches it.
      '@typescript-eslint/strict-boolean-expressions': [
        'error',
        { allowNullableBoolean: true, allowNullableString: true },
      ],
    },
  },
  {
    // JavaScript leaves the last bits of these to the engine, so nothing on the way to a pixel may call them.
    files: ['rasterizer/**/*.ts'],
    ignores: ['**/*.test.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...'sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp expm1 log log1p log2 log10 pow cbrt hypot random'
          .split(' ')
          .map((property) => ({ object: 'Math', property, message: 'Its result differs between engines.' })),
      ],
    },
  },
  { files: ['examples/pages/**/*.js'], languageOptions: { globals: { document: 'readonly', window: 'readonly' } } },
  { files: ['reference/headless-gl/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
);
