// A build step that has V8 compile, as it loads the bundle, the functions that even the simplest picture calls.
//
// V8 skims a function on loading, and parses it again on the first call, which is slower than compiling it at once.
// It compiles at once a function that stands in parentheses. Methods and arrow functions have no such sign.
import { Session } from 'node:inspector/promises';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import MagicString from 'magic-string';
import ts from 'typescript';
import { ROOT } from './process.mjs';

/** The names of the functions that have run, by source file, after tsc's output has drawn a triangle. */
async function calledFunctions() {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.startPreciseCoverage');
  const dist = pathToFileURL(join(ROOT, 'dist/')).href;
  await import(`${dist}bench/cold/one-triangle.js`);
  const { result } = await session.post('Profiler.takePreciseCoverage');
  session.disconnect();
  return new Map(
    result
      .filter(({ url }) => url.startsWith(dist))
      .map(({ url, functions }) => [
        fileURLToPath(url.replace(dist, new URL('..', dist).href).replace(/\.js$/, '.ts')),
        functions.filter(({ ranges }) => ranges[0].count > 0).map(({ functionName }) => functionName),
      ]),
  );
}

const called = await calledFunctions();

export const eagerFunctions = {
  name: 'eager-functions',
  transform(code, path) {
    if (!called.has(path)) return null;
    const file = ts.createSourceFile(path, code, ts.ScriptTarget.Latest);
    const declarations = file.statements.filter(ts.isFunctionDeclaration);
    const overloaded = declarations.filter(({ body }) => !body).map(({ name }) => name.text);
    const edited = new MagicString(code);
    for (const declaration of declarations) {
      const name = declaration.name.text;
      if (!called.get(path).includes(name) || overloaded.includes(name)) continue;
      const keyword = declaration.getChildren(file).find(({ kind }) => kind === ts.SyntaxKind.FunctionKeyword);
      edited.appendRight(keyword.getStart(file), `const ${name} = (`).appendLeft(declaration.end, ');');
      // A constant is not hoisted as a declaration is.
      if (declaration.pos > 0) edited.move(declaration.pos, declaration.end, 0);
    }
    return { code: edited.toString(), map: edited.generateMap({ hires: 'boundary' }) };
  },
};
