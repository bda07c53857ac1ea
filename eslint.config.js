import js from '@eslint/js';
import importX from 'eslint-plugin-import-x';
import tseslint from 'typescript-eslint';

const STAGES = ['state', 'glsl', 'wasm', 'geometry', 'shader', 'routines', 'device', 'webgl', 'batch'];
const TOOLS = ['scene', 'golden', 'reference', 'conformance', 'inspector', 'cli', 'bench', 'examples'];
const FOLDERS = [...STAGES.map((stage) => `rasterizer/${stage}`), ...TOOLS];

/** What each folder may import. The files directly in `rasterizer/` are its public API, open to every tool. */
const MAY_IMPORT = {
  'rasterizer/state': [],
  'rasterizer/glsl': [],
  'rasterizer/wasm': [],
  'rasterizer/geometry': ['rasterizer/state'],
  'rasterizer/shader': ['rasterizer/glsl', 'rasterizer/wasm', 'rasterizer/state'],
  'rasterizer/routines': ['rasterizer/shader', 'rasterizer/wasm', 'rasterizer/state'],
  'rasterizer/device': FOLDERS.slice(0, STAGES.indexOf('device')),
  'rasterizer/webgl': ['rasterizer/device', 'rasterizer/glsl', 'rasterizer/state'],
  'rasterizer/batch': [],
  scene: [],
  golden: ['scene'],
  reference: ['scene'],
  conformance: FOLDERS.slice(0, FOLDERS.indexOf('conformance')),
  inspector: ['scene', 'golden'],
  cli: ['rasterizer/batch', 'scene', 'golden', 'reference', 'conformance', 'inspector'],
  bench: ['rasterizer/batch', 'scene', 'golden', 'reference', 'conformance', 'inspector', 'examples', 'cli'],
  examples: ['rasterizer/batch', 'scene', 'golden', 'conformance'],
};

const zones = Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
  target: folder,
  from: FOLDERS.filter((other) => other !== folder && !allowed.includes(other)),
}));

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
    ignores: ['**/*.test.ts'],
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
  { files: ['reference/headless-gl/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
);
