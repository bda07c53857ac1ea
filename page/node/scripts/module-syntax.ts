// Rewrites an ES module as a function, because Node runs modules in another realm only behind a command-line flag.
//
// The function is an async generator. It first hands over its variables and pauses, so that all modules of a graph are
// linked, with their function declarations ready, before any runs. Each import becomes a variable of the importer, which
// is as fast to use as any. To keep it live, the exporter reports every change:
//
//   export let n = 0;               let n = 0, {} = ïnner.changed(0, "n");
//   export const up = () => n++;    const up = () => ïnner.changed(n++, "n"), {} = ïnner.changed(0, "up");
import { parse as lex } from 'es-module-lexer';
import { type ESTree, parseModule } from 'meriyah';
import { assignmentsTo, namesIn } from './assignments.ts';
import { applyEdits, type Edit, insertion, replacement } from './edits.ts';

/** In place of the keyword in `import()` and `import.meta`. It is as long, so no column moves. */
const IMPORT = 'ïmport';
const INNER = 'ïnner';
const DEFAULT = 'ïdefault';

export interface Request {
  specifier: string;
  /** The attribute of `with { type: 'json' }`. */
  type: string | undefined;
  /** Where in the source it is made. */
  offset: number;
}

/** A name that another module exports. Null means the whole namespace. */
export interface Imported {
  request: Request;
  name: string | null;
}

export interface ModuleSyntax {
  requests: Request[];
  /** By the importer's variable. */
  imports: Map<string, Imported>;
  /** By exported name: one of the module's own variables, or what it passes on. */
  exports: Map<string, string | Imported>;
  /** Those of `export * from`. */
  stars: Request[];
  /** The variables that are function declarations, and so have their values before the module runs. */
  hoisted: string[];
  /** A `ModuleFunction`, whose body starts on its second line. */
  code: string;
}

export interface ModuleCallbacks {
  link(getters: Record<string, () => unknown>, setters: Record<string, (value: unknown) => void>): void;
  /** Returns `result`. */
  changed(result: unknown, variable: string): unknown;
  finish(): void;
}

export type ModuleFunction = (callbacks: ModuleCallbacks, importFunction: object) => AsyncGenerator<void, void>;

const nameOf = (node: ESTree.Identifier | ESTree.Literal): string =>
  node.type === 'Identifier' ? node.name : String(node.value);

class ModuleRewriter {
  readonly syntax: Omit<ModuleSyntax, 'code'> = {
    requests: [],
    imports: new Map(),
    exports: new Map(),
    stars: [],
    hoisted: [],
  };
  readonly edits: Edit[] = [];

  constructor(readonly source: string) {}

  /** Takes note of an import or export, and leaves only the declaration in it. It was parsed from `offset` on. */
  readStatement(node: ESTree.Node, offset = 0): void {
    const { imports, exports, stars } = this.syntax;
    const [start, end] = [node.start! + offset, node.end! + offset];
    if (node.type === 'ExportDefaultDeclaration') return this.#readDefault(node);
    if (node.type === 'ImportDeclaration') {
      const request = this.#request(node, start);
      for (const item of node.specifiers) {
        const whole = item.type === 'ImportDefaultSpecifier' ? 'default' : null;
        imports.set(item.local.name, {
          request,
          name: item.type === 'ImportSpecifier' ? nameOf(item.imported) : whole,
        });
      }
    } else if (node.type === 'ExportAllDeclaration') {
      const request = this.#request(node, start);
      if (node.exported) exports.set(nameOf(node.exported), { request, name: null });
      else stars.push(request);
    } else if (node.type !== 'ExportNamedDeclaration') {
      return;
    } else if (node.declaration) {
      for (const name of declaredBy(node.declaration)) exports.set(name, name);
      return this.#replace(start, node.declaration.start!, ';');
    } else {
      const request = node.source && this.#request(node, start);
      for (const { local, exported } of node.specifiers) {
        exports.set(nameOf(exported), request ? { request, name: nameOf(local) } : nameOf(local));
      }
    }
    this.#replace(start, end, ';');
  }

  /** Makes the module report each new value of a variable that it exports. */
  reportChanges(program: ESTree.Program): void {
    const { imports, exports, hoisted } = this.syntax;
    for (const [name, variable] of exports) {
      if (typeof variable === 'string' && imports.has(variable)) exports.set(name, imports.get(variable)!);
    }
    const variables = new Set([...exports.values()].filter((value) => typeof value === 'string'));
    const afterwards: Edit[] = [];
    const mutable = new Set(variables);
    const report = (at: number, names: string[], before: string, after = ''): void => {
      const reports = names.filter((name) => variables.has(name));
      afterwards.push(...reports.map((name) => insertion(at, `${before}${INNER}.changed(0,"${name}")${after}`)));
    };
    for (const statement of program.body) {
      const node = ('declaration' in statement && statement.declaration) || statement;
      const isDefault = statement.type === 'ExportDefaultDeclaration' && declaredBy(node).length === 0;
      const names = isDefault ? [DEFAULT] : declaredBy(node);
      if (node.type === 'FunctionDeclaration') hoisted.push(...names.filter((name) => variables.has(name)));
      else if (node.type !== 'VariableDeclaration') report(statement.end!, names, ';', ';');
      else for (const { id, end } of node.declarations) report(end!, namesIn(id), ',{}=');
      if (isDefault || ('kind' in node && node.kind === 'const')) for (const name of names) mutable.delete(name);
    }
    // An assignment inside another comes later in the list, and must be closed first.
    const assignments = mutable.size === 0 ? [] : assignmentsTo(mutable, program);
    const closings = assignments.map(({ node, name }) => insertion(node.end!, `,"${name}")`)).reverse();
    const openings = assignments.map(({ node }) => insertion(node.start!, ` ${INNER}.changed(`));
    const ends = statementEnds(program, [...closings, ...afterwards]);
    this.edits.push(...closings, ...afterwards, ...ends, ...openings);
  }

  #readDefault({ start, declaration }: ESTree.ExportDefaultDeclaration): void {
    const [name] = declaredBy(declaration);
    this.syntax.exports.set('default', name ?? DEFAULT);
    if (name === undefined && declaration.type !== 'FunctionDeclaration') {
      // The range of an expression leaves out its parentheses, so only the keywords are replaced.
      const end = start! + /^export(\s|\/\*[^]*?\*\/|\/\/.*)+?default/.exec(this.source.slice(start))![0].length;
      return this.#replace(start!, end, `;var ${DEFAULT}=`);
    }
    this.#replace(start!, declaration.start!, ';');
    if (name === undefined) this.edits.push(insertion(this.source.indexOf('(', declaration.start), ` ${DEFAULT}`));
  }

  #request(node: { source: ESTree.Literal | null; attributes?: ESTree.ImportAttribute[] }, offset: number): Request {
    const type = node.attributes?.find(({ key }) => nameOf(key) === 'type');
    const request = { specifier: nameOf(node.source!), type: type && nameOf(type.value), offset };
    this.syntax.requests.push(request);
    return request;
  }

  #replace(start: number, end: number, text: string): void {
    this.edits.push(replacement(this.source, start, end, text));
  }
}

/** Where a statement has no semicolon and now ends in our call, a next line that starts with a bracket would go on. */
function statementEnds(program: ESTree.Program, edits: Edit[]): Edit[] {
  const places = new Set(edits.map(({ start }) => start));
  return program.body.filter(({ end }) => places.has(end!)).map(({ end }) => insertion(end!, ';'));
}

function declaredBy(node: ESTree.Node): string[] {
  if (node.type === 'VariableDeclaration') return node.declarations.flatMap(({ id }) => namesIn(id));
  return node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration' ? namesIn(node.id) : [];
}

const parse = (source: string): ESTree.Program =>
  parseModule(source, { next: true, ranges: { start: true, end: true }, validateRegex: false });

/** The lexer says little of what is wrong, so the parser gives the error. */
function lexModule(source: string): ReturnType<typeof lex> {
  try {
    return lex(source);
  } catch (error) {
    parse(source);
    throw error;
  }
}

/** Turns the keyword of each `import()` and `import.meta` into `name`. */
function importExpressionEdits(imports: ReturnType<typeof lex>[0], name: string): Edit[] {
  const expressions = imports.filter(({ type }) => type === 'dynamic' || type === 'import-meta');
  return expressions.map(({ importStart: start }) => ({ start, end: start + 'import'.length, text: name }));
}

/** For a classic script, in which `import()` becomes a call of the global function `name`. */
export function rewriteDynamicImports(source: string, name: string): string {
  return applyEdits(source, importExpressionEdits(lex(source)[0], name));
}

/** Throws the parser's error, which has the offset as `start`. */
export function rewriteModule(text: string): ModuleSyntax {
  const source = text.startsWith('#!') ? `//${text.slice(2)}` : text;
  const [imports, exports] = lexModule(source);
  const rewriter = new ModuleRewriter(source);
  // Parsing takes many times as long as lexing, and the largest modules, an app's own bundles, often export nothing.
  if (exports.length > 0 || /\bexport\s*\{\s*\}/.test(source)) {
    const program = parse(source);
    for (const statement of program.body) rewriter.readStatement(statement);
    rewriter.reportChanges(program);
  } else {
    for (const { type, importStart, importEnd } of imports) {
      if (type === 'static') rewriter.readStatement(parse(source.slice(importStart, importEnd)).body[0], importStart);
    }
  }
  const { syntax, edits } = rewriter;
  const imported = [...syntax.imports.keys()];
  const exported = new Set([...syntax.exports.values()].filter((value) => typeof value === 'string'));
  const getters = [...exported].map((name) => `["${name}"]:()=>${name}`);
  const setters = imported.map((name) => `["${name}"]:${INNER}=>{${name}=${INNER}}`);
  const variables = imported.length > 0 ? `var ${imported.join()};` : '';
  const head = `(async function*(${INNER},${IMPORT}){"use strict";${variables}${INNER}.link({${getters}},{${setters}});yield;`;
  const body = applyEdits(source, [...edits, ...importExpressionEdits(imports, IMPORT)]);
  return { ...syntax, code: `${head}\n${body}\n;${INNER}.finish()})` };
}
