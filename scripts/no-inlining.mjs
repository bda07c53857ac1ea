// A build step that keeps V8 from inlining the shader compiler's busiest functions.
//
// V8 optimises a busy function on a background thread, together with all that it can inline, and starts again whenever
// a shader takes a new path through any of that. So the lexer, for one, would be optimised six times over, for a
// compiler that runs for under a second. With few cores those threads take their time from the one that draws.
// Nothing turns inlining off for one function, but V8 inlines none that has over 460 bytes of bytecode.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { ROOT } from './process.mjs';

/** By file in rasterizer/. `node --trace-opt --trace-turbo-inlining` shows what is compiled more than once. */
const FUNCTIONS = {
  'glsl/lexer.ts': ['next'],
  'glsl/preprocessor/macros.ts': ['next', 'nextUnexpanded'],
  'glsl/preprocessor/preprocess.ts': ['take', 'takeLine', 'nextProgramToken', 'holds'],
  'glsl/parser/expressions.ts': [
    'parseAssignment',
    'parseBinary',
    'parseUnary',
    'parsePostfix',
    'parsePrimary',
    'parseArraySize',
  ],
  'glsl/checker/expressions.ts': ['checkTarget', 'checkNode'],
  'glsl/checker/operators.ts': ['checkBinary'],
  'shader/graph/graph.ts': ['append'],
  'shader/graph/node.ts': ['forEachNode'],
  'shader/lower/lower.ts': ['termOf', 'deferred', 'locate'],
  'shader/lower/places.ts': ['read'],
  'shader/optimize/branches.ts': ['findJoins'],
  'shader/optimize/pattern.ts': ['match', 'fits', 'resembles'],
  'shader/optimize/rewrite.ts': ['noteUses', 'replace', 'finish'],
  'shader/optimize/rule-table.ts': ['candidates'],
  'shader/optimize/tidy.ts': ['share', 'visit', 'isSame', 'sweep', 'resetUses', 'dropUnused'],
  'shader/emit/lanes.ts': ['emit', 'compute'],
  'wasm/recorder.ts': ['operation', 'constant'],
  'wasm/schedule.ts': ['forEachStatement', 'noteUse'],
  'wasm/encode-function.ts': ['push', 'compute', 'instruction', 'get', 'set'],
};

/** That many bytes, which never run, since none of the functions is called with `new`. */
const BALLAST = 'if (new.target) [[[[]]]] = new.target;';

const namesByPath = new Map(
  Object.entries(FUNCTIONS).map(([file, names]) => [realpathSync(join(ROOT, 'rasterizer', file)), names]),
);

/** Where the body of each named function and method starts. */
function bodiesIn(node, starts = new Map()) {
  if ((ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node)) && node.body)
    starts.set(node.name.text, node.body.statements.pos);
  ts.forEachChild(node, (child) => void bodiesIn(child, starts));
  return starts;
}

export const noInlining = {
  name: 'no-inlining',
  transform(code, path) {
    if (!namesByPath.has(path)) return null;
    const bodies = bodiesIn(ts.createSourceFile(path, code, ts.ScriptTarget.Latest));
    const starts = namesByPath.get(path).map((name) => bodies.get(name) ?? this.error(`${path} has no ${name}.`));
    for (const at of starts.sort((a, b) => b - a)) code = code.slice(0, at) + BALLAST + code.slice(at);
    // The ballast follows a brace at the end of a line, so no code moves and the source map holds.
    return { code, map: null };
  },
};
