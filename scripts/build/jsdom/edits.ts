// What the build changes in jsdom and its dependencies. Apart from the network, they behave as before.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'rolldown';

/** Gets a module's code and its path. */
type Edit = (code: string, path: string) => string;

function replace(text: string | RegExp, replacement: string): Edit {
  return (code, path) => {
    const edited = code.replace(text, () => replacement);
    if (edited === code) throw new Error(`${path} no longer has ${text}. Update ${import.meta.filename}.`);
    return edited;
  };
}

const replaceAllWith =
  (code: string): Edit =>
  () =>
    code;

/** Moves a `require` from the top of the module to the places that use it. */
const requireOnUse = (name: string, id: string): Edit[] => [
  replace(new RegExp(`(const|var) ${name} = require\\("${id}"\\);`), `const load_${name} = () => require("${id}");`),
  replace(new RegExp(`\\b${name}(?=[.(])`, 'g'), `(load_${name}())`),
];

const inlineDefaultStyleSheet: Edit = (code, path) => {
  const text = readFileSync(join(path, '../../../browser/default-stylesheet.css'), 'utf8');
  return replace(/fs\.readFileSync\([^;]*default-stylesheet[^;]*/, JSON.stringify(text))(code, path);
};

const OFFLINE = `function () { throw new Error("exact-gl's copy of jsdom cannot reach a network."); }`;

/** By the end of the module's path. */
const EDITS: Record<string, Edit[]> = {
  // The network, and the native package `canvas`, are left out.
  'jsdom/living/helpers/agent-factory.js': [replaceAllWith(`module.exports = ${OFFLINE};`)],
  'jsdom/living/helpers/http-request.js': [replaceAllWith(`module.exports = ${OFFLINE};`)],
  'jsdom/living/websockets/WebSocket-impl.js': [replace('require("ws")', OFFLINE)],
  'jsdom/living/xhr/XMLHttpRequest-impl.js': [
    replace('require("http").STATUS_CODES', '{}'),
    replace('require("child_process")', `{ spawnSync: ${OFFLINE} }`),
    replace(/require\.resolve \?.*;/, 'null;'),
  ],
  'jsdom/utils.js': [replace('require("canvas")', 'null')],

  // A bundle has no files beside its modules, and no variables for `eval` to find by name.
  'jsdom/living/helpers/style-rules.js': [inlineDefaultStyleSheet],
  'cssom/lib/errorUtils.js': [replace('eval(errorType)', 'globalThis[errorType]')],

  // Few pages need these.
  'jsdom/living/crypto/Crypto-impl.js': requireOnUse('nodeCrypto', 'crypto'),
  'jsdom/living/nodes/HTMLInputElement-impl.js': requireOnUse('Decimal', 'decimal.js'),
  'tough-cookie/dist/index.cjs': requireOnUse('import_tldts', 'tldts'),
  // css-tree builds its grammar of all CSS once for itself, which nothing uses, and once for cssstyle.
  'css-tree/cjs/syntax/create.cjs': [
    replace('syntax.lexer = new Lexer.Lexer({', 'let lexer; const createLexer = () => new Lexer.Lexer({'),
    replace(
      'return syntax;',
      "return Object.defineProperty(syntax, 'lexer', { get: () => (lexer ??= createLexer()) });",
    ),
  ],
  'css-tree/cjs/index.cjs': [replace(/^ +lexer,\n|^exports\.lexer = lexer;/gm, '')],
  // V8 lays a class's prototype out anew for each of 1,500 accessors that is added. A plain object takes them at once.
  'cssstyle/lib/CSSStyleDeclaration.js': [
    replace('class CSSStyleDeclaration {', 'class Declaration {'),
    replace(
      /(?=Object\.defineProperties\(CSSStyleDeclaration\.prototype, \{)/,
      `function CSSStyleDeclaration(...args) { return Reflect.construct(Declaration, args, new.target); }
      const members = Object.defineProperties({}, Object.getOwnPropertyDescriptors(Declaration.prototype));`,
    ),
    replace(/\(CSSStyleDeclaration\.prototype,/g, '(members,'),
    replace(
      'module.exports =',
      'members.constructor = CSSStyleDeclaration; CSSStyleDeclaration.prototype = members; module.exports =',
    ),
  ],
};

export function editJsdom(): Plugin {
  const unused = new Set(Object.keys(EDITS));
  return {
    name: 'edit-jsdom',
    transform(code, path) {
      const key = Object.keys(EDITS).find((end) => path.replaceAll('\\', '/').endsWith(end));
      if (key === undefined) return null;
      unused.delete(key);
      return EDITS[key].reduce((edited, edit) => edit(edited, path), code);
    },
    buildEnd(error) {
      if (error === undefined && unused.size > 0)
        this.error(`jsdom no longer has ${[...unused].join(', ')}. Update ${import.meta.filename}.`);
    },
  };
}
