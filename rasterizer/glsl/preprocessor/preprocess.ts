// The preprocessor's directives (GLSL ES 3.00, section 3.4).
import { fail } from '../diagnostics.ts';
import { Lexer, spell, type Token } from '../lexer.ts';
import type { CompileOptions } from '../options.ts';
import type { LanguageVersion } from '../tree.ts';
import { evaluateExpressions } from './condition.ts';
import { Expander, Macros } from './macros.ts';

export interface Preprocessed {
  /** The last is of kind `end`. */
  readonly tokens: readonly Token[];
  readonly version: LanguageVersion;
  readonly extensions: ReadonlySet<string>;
  /** The line of `#pragma STDGL invariant(all)`, if there is one. */
  readonly invariantAll: number | undefined;
}

/** The language versions that each extension applies to. */
const EXTENSIONS = new Map<string, readonly LanguageVersion[]>([
  ['GL_OES_standard_derivatives', [100]],
  ['GL_EXT_frag_depth', [100]],
  ['GL_EXT_shader_texture_lod', [100]],
  ['GL_EXT_draw_buffers', [100]],
  ['GL_ANGLE_multi_draw', [100, 300]],
]);

/** The longest token, by WebGL version. */
const MAX_TOKEN_LENGTH = { 1: 256, 2: 1024 };

/** An open `#if`. It is `waiting` for a true branch, `taking` one, or `done` with it. */
interface Conditional {
  state: 'waiting' | 'taking' | 'done';
  sawElse: boolean;
  readonly withinSkipped: boolean;
  readonly line: number;
}

class Preprocessor {
  private readonly lexer: Lexer;
  /** The first that has not been taken. */
  private token: Token;
  private readonly options: CompileOptions;
  private readonly warnings: string[];
  private readonly macros = new Macros();
  private readonly expander = new Expander(this.macros, () => this.nextProgramToken());
  private readonly conditionals: Conditional[] = [];
  private readonly extensions = new Set<string>();
  private available: readonly string[] = [];
  private version: LanguageVersion = 100;
  private invariantAll: number | undefined;
  /** What `#line` adds to the lexer's line numbers. */
  private lineShift = 0;
  private sawProgramToken = false;
  private skipping = false;

  constructor(source: string, options: CompileOptions, warnings: string[]) {
    this.lexer = new Lexer(source);
    this.token = this.lexer.next();
    this.options = options;
    this.warnings = warnings;
  }

  run(): Preprocessed {
    const firstLine = this.token.text === '#' ? this.takeLine() : [];
    const namesVersion = firstLine.at(1)?.text === 'version';
    if (namesVersion) this.readVersion(firstLine);
    const { version, extensions, macros } = this;
    this.available = (this.options.extensions ?? []).filter((name) => EXTENSIONS.get(name)?.includes(version));
    for (const name of ['GL_ES', 'GL_FRAGMENT_PRECISION_HIGH', ...this.available]) macros.predefine(name, 1);
    for (const name of ['__LINE__', '__FILE__']) macros.predefine(name, 0);
    macros.predefine('__VERSION__', version);
    if (!namesVersion) this.directive(firstLine);
    const tokens = this.expander.remaining();
    tokens.push(this.token);
    const unclosed = this.conditionals.at(-1);
    if (unclosed !== undefined) fail(unclosed.line, '#if', 'no #endif closes this');
    return { tokens, version, extensions, invariantAll: this.invariantAll };
  }

  private take(): Token {
    const { token } = this;
    this.token = this.lexer.next();
    token.line += this.lineShift;
    const longest = MAX_TOKEN_LENGTH[this.options.webgl];
    if (token.text.length > longest && !this.skipping) {
      fail(token.line, token.text, `token is longer than ${longest} characters`);
    }
    return token;
  }

  private takeLine(): Token[] {
    const tokens = [this.take()];
    while (!this.token.startsLine) tokens.push(this.take());
    return tokens;
  }

  private nextProgramToken(): Token {
    for (;;) {
      const { token } = this;
      if (token.kind === 'end') return token;
      if (token.text === '#' && token.startsLine) this.directive(this.takeLine());
      else if (this.skipping) {
        this.lexer.skipAhead();
        this.token = this.lexer.next();
      } else {
        this.sawProgramToken = true;
        return this.take();
      }
    }
  }

  private readVersion([{ line }, , ...operands]: readonly Token[]): void {
    const version = operands.map((token) => token.text).join(' ');
    if (version === '100') return;
    if (version !== '300 es') fail(line, version, "unsupported version; use '100' or '300 es'");
    if (this.options.webgl === 1) fail(line, version, 'GLSL ES 3.00 needs a WebGL 2 context');
    if (line !== 1) fail(line, '#version', 'must be on the first line of the shader');
    this.version = 300;
  }

  private directive(tokens: readonly Token[]): void {
    if (tokens.length <= 1) return;
    const { text: name, line } = tokens[1];
    const operands = tokens.slice(2);
    if (name === 'if' || name === 'ifdef' || name === 'ifndef') {
      const state = this.skipping ? 'done' : this.holds(name, operands, line) ? 'taking' : 'waiting';
      this.conditionals.push({ state, sawElse: false, withinSkipped: this.skipping, line });
    } else if (name === 'elif' || name === 'else' || name === 'endif') this.continueConditional(name, operands, line);
    else if (!this.skipping) this.command(name, operands, line);
    this.skipping = (this.conditionals.at(-1)?.state ?? 'taking') !== 'taking';
  }

  private holds(name: string, operands: readonly Token[], line: number): boolean {
    if (name === 'if' || name === 'elif') {
      const values = evaluateExpressions(this.expander.over(operands, line), this.macros);
      if (values.length > 1) fail(line, `#${name}`, 'unexpected tokens after the condition');
      return values[0] !== 0;
    }
    if (operands.length !== 1 || operands[0].kind !== 'word') fail(line, `#${name}`, 'expected one macro name');
    return this.macros.byName.has(operands[0].text) === (name === 'ifdef');
  }

  private continueConditional(name: string, operands: readonly Token[], line: number): void {
    const open = this.conditionals.at(-1) ?? fail(line, `#${name}`, 'no #if comes before this');
    if (name !== 'elif' && operands.length > 0 && !open.withinSkipped) {
      fail(line, operands[0].text, `unexpected token after #${name}`);
    }
    if (name === 'endif') {
      this.conditionals.pop();
      return;
    }
    if (open.sawElse) fail(line, `#${name}`, 'comes after #else');
    open.sawElse = name === 'else';
    if (open.state !== 'waiting') open.state = 'done';
    else if (open.sawElse || this.holds(name, operands, line)) open.state = 'taking';
  }

  private command(name: string, operands: readonly Token[], line: number): void {
    switch (name) {
      case 'define':
        return this.macros.define(operands, line);
      case 'undef':
        return this.macros.undefine(operands, line);
      case 'extension':
        return this.extension(operands, line);
      case 'line':
        return this.setLine(operands, line);
      case 'pragma':
        if (spell(operands).replaceAll(' ', '') === 'STDGLinvariant(all)') this.invariantAll = line;
        return;
      case 'error':
        return fail(line, '#error', spell(operands));
      case 'version':
        return fail(line, '#version', 'must come before anything else in the shader');
      default:
        return fail(line, name, 'unknown preprocessor directive');
    }
  }

  private setLine(operands: readonly Token[], line: number): void {
    const values = evaluateExpressions(this.expander.over(operands, line), this.macros);
    if (values.length > 2) fail(line, '#line', 'takes a line number and at most a source string number');
    this.lineShift += values[0] - (operands[operands.length - 1].line + 1);
    this.expander.file = values[1] ?? this.expander.file;
  }

  private extension(operands: readonly Token[], line: number): void {
    const [name, colon, behavior] = operands.map((token) => token.text);
    if (operands.length !== 3 || operands[0].kind !== 'word' || colon !== ':') {
      fail(line, '#extension', "expected 'name : behavior'");
    }
    if (!['require', 'enable', 'warn', 'disable'].includes(behavior)) fail(line, behavior, 'unknown behavior');
    // WebGL lifts this rule for GLSL ES 1.00.
    if (this.sawProgramToken && this.version === 300) fail(line, '#extension', "must come before the shader's code");
    if (name === 'all' && (behavior === 'require' || behavior === 'enable')) {
      fail(line, name, "takes only 'warn' or 'disable'");
    }
    if (name !== 'all' && !this.available.includes(name)) {
      const message = 'extension is not supported, or getExtension has not enabled it';
      if (behavior === 'require') fail(line, name, message);
      this.warnings.push(`WARNING: 0:${line}: '${name}' : ${message}\n`);
      return;
    }
    for (const extension of name === 'all' ? this.available : [name]) {
      // One set serves the whole shader, so the last directive about an extension decides.
      if (behavior !== 'disable') this.extensions.add(extension);
      else this.extensions.delete(extension);
    }
  }
}

/** Appends any warnings, as lines of the info log, to `warnings`. */
export function preprocess(source: string, options: CompileOptions, warnings: string[]): Preprocessed {
  return new Preprocessor(source, options, warnings).run();
}
