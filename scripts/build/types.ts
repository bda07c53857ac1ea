// Writes the type declarations. Like the bundles they are CommonJS, and those for `import` pass them on.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { ROOT } from '../process.mjs';
import { BUNDLE_FOLDER, bundleNameOf, MAIN_ENTRY, PUBLIC_ENTRIES } from './entries.ts';

function emitDeclarations(outDir: string): void {
  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ROOT);
  const roots = PUBLIC_ENTRIES.map((entry) => join(ROOT, entry));
  // Checking types is left to `npm run lint`, so that an install from git does not wait for it.
  const emitting = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true, outDir };
  const host = ts.createCompilerHost(options);
  const { diagnostics } = ts.createProgram(roots, { ...options, ...emitting }, host).emit();
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, host));
  writeFileSync(join(outDir, 'package.json'), '{ "type": "commonjs" }\n');
}

export function declareTypes(dist: string): void {
  emitDeclarations(join(dist, 'types'));
  for (const entry of PUBLIC_ENTRIES) {
    const source = `'../types/${entry.replace(/ts$/, 'js')}'`;
    const all = `export * from ${source};\n`;
    const [forRequire, forImport] =
      entry === MAIN_ENTRY
        ? [
            `import { createContext } from ${source};\nexport = createContext;\n`,
            `${all}export { createContext as default } from ${source};\n`,
          ]
        : [all, all];
    const stem = join(dist, BUNDLE_FOLDER, bundleNameOf(entry));
    writeFileSync(`${stem}.d.cts`, forRequire);
    writeFileSync(`${stem}.d.mts`, forImport);
  }
}
