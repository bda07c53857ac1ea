// The preprocessor's directives (GLSL ES 3.00, sections 3.4 and 3.5).
import { type Diagnostics, fail, failAtLimit } from '../diagnostics.ts';
import { Lexer, makeToken, spell, type Token } from '../lexer.ts';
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
  /** Whether the tokens stop early, at an error that leaves the meaning of the rest unknown. */
  readonly isTruncated: boolean;
  /** Of macros that have had an error. */
  readonly invalidNames: ReadonlySet<string>;
}

/** The language versions that each extension applies to. */
const EXTENSIONS = new Map<string, readonly LanguageVersion[]>([
  ['GL_OES_standard_derivatives', [100]],
  ['GL_EXT_frag_depth', [100]],
  ['GL_EXT_shader_texture_lod', [100]],
  ['GL_EXT_draw_buffers', [100]],
  ['GL_ANGLE_clip_cull_distance', [300]],
  ['GL_EXT_conservative_depth', [300]],
  ['GL_NV_shader_noperspective_interpolation', [300]],
  ['GL_OES_sample_variables', [300]],
  ['GL_OES_shader_multisample_interpolation', [300]],
  ['GL_ANGLE_multi_draw', [100, 300]],
  ['GL_OVR_multiview2', [300]],
  ['GL_EXT_blend_func_extended', [100, 300]],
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
  private token = makeToken('end', '', 1);
  private readonly options: CompileOptions;
  private readonly diagnostics: Diagnostics;
  private readonly macros: Macros;
  private readonly expander: Expander;
  private readonly conditionals: Conditional[] = [];
  private readonly extensions = new Set<string>();
  private available: readonly string[] = [];
  private version: LanguageVersion = 100;
  private invariantAll: number | undefined;
  private sawProgramToken = false;
  private skipping = false;

  constructor(source: string, options: CompileOptions, diagnostics: Diagnostics) {
    this.lexer = new Lexer(source);
    this.options = options;
    this.diagnostics = diagnostics;
    this.macros = new Macros(diagnostics);
    this.expander = new Expander(this.macros, () => this.nextProgramToken());
  }

  /** An error that leaves the rest of the source clear is reported where it is met. Any other is thrown to here. */
  run(): Preprocessed {
    const tokens: Token[] = [];
    const end = this.diagnostics.attempt(() => this.readSource(tokens));
    tokens.push(end ?? makeToken('end', '', this.token.line));
    const { version, extensions, invariantAll, macros } = this;
    return {
      tokens,
      version,
      extensions,
      invariantAll,
      isTruncated: end === undefined,
      invalidNames: macros.invalidNames,
    };
  }

  /** Fills `tokens`, and returns the one that ends the source. */
  private readSource(tokens: Token[]): Token {
    this.token = this.lexer.next();
    const firstLine = this.token.text === '#' ? this.takeLine() : [];
    const namesVersion = firstLine.at(1)?.text === 'version';
    if (namesVersion) this.readVersion(firstLine);
    const { version, macros } = this;
    this.available = (this.options.extensions ?? []).filter((name) => EXTENSIONS.get(name)?.includes(version));
    for (const name of ['GL_ES', 'GL_FRAGMENT_PRECISION_HIGH', ...this.available]) macros.predefine(name, 1);
    for (const name of ['__LINE__', '__FILE__']) macros.predefine(name, 0);
    macros.predefine('__VERSION__', version);
    if (!namesVersion) this.directive(firstLine);
    this.expander.remaining(tokens);
    const unclosed = this.conditionals.at(-1);
    if (unclosed !== undefined) fail(unclosed.line, '#if', 'no #endif closes this');
    return this.token;
  }

  private take(): Token {
    const { token } = this;
    this.token = this.lexer.next();
    const longest = MAX_TOKEN_LENGTH[this.options.webgl];
    if (token.text.length > longest && !this.skipping) {
      failAtLimit(token.line, token.text, `token is longer than ${longest} characters`);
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
    if (line !== 1) this.diagnostics.report(line, '#version', 'must be on the first line of the shader');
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

  /** A condition with an error is false, as in browsers. */
  private holds(name: string, operands: readonly Token[], line: number): boolean {
    if (name === 'if' || name === 'elif') {
      const values = this.evaluate(operands, line) ?? [0];
      if (values.length > 1) this.diagnostics.report(line, `#${name}`, 'unexpected tokens after the condition');
      return values[0] !== 0;
    }
    if (operands.length !== 1 || operands[0].kind !== 'word') {
      this.diagnostics.report(line, `#${name}`, 'expected one macro name');
    }
    return this.macros.byName.has(operands.at(0)?.text ?? '') === (name === 'ifdef');
  }

  /** Undefined after an error. */
  private evaluate(operands: readonly Token[], line: number): number[] | undefined {
    const input = this.expander.over(operands, line);
    try {
      return evaluateExpressions(input, this.macros);
    } catch (error) {
      this.diagnostics.recover(error);
      input.abandon();
      return undefined;
    }
  }

  private continueConditional(name: string, operands: readonly Token[], line: number): void {
    const open = this.conditionals.at(-1);
    if (open === undefined) {
      const message = 'no #if comes before this';
      return name === 'endif' ? this.diagnostics.report(line, '#endif', message) : fail(line, `#${name}`, message);
    }
    if (name !== 'elif' && operands.length > 0 && !open.withinSkipped) {
      this.diagnostics.report(line, operands[0].text, `unexpected token after #${name}`);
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
        return this.diagnostics.attempt(() => this.macros.undefine(operands, line));
      case 'extension':
        return this.extension(operands, line);
      case 'line':
        return this.setLine(operands, line);
      case 'pragma':
        if (spell(operands).replaceAll(' ', '') === 'STDGLinvariant(all)') this.invariantAll = line;
        return;
      case 'error':
        return this.diagnostics.report(line, '#error', spell(operands));
      case 'version':
        return fail(line, '#version', 'must come before anything else in the shader');
      default:
        return fail(line, name, 'unknown preprocessor directive');
    }
  }

  private setLine(operands: readonly Token[], line: number): void {
    const values = this.evaluate(operands, line);
    if (values === undefined) return;
    if (values.length > 2)
      this.diagnostics.report(line, '#line', 'takes a line number and at most a source string number');
    this.diagnostics.renumber(operands[operands.length - 1].line + 1, values[0]);
    this.expander.file = values[1] ?? this.expander.file;
  }

  private extension(operands: readonly Token[], line: number): void {
    const [name, colon, behavior] = operands.map((token) => token.text);
    if (operands.length !== 3 || operands[0].kind !== 'word' || colon !== ':') {
      fail(line, '#extension', "expected 'name : behavior'");
    }
    const { diagnostics } = this;
    if (!['require', 'enable', 'warn', 'disable'].includes(behavior))
      diagnostics.report(line, behavior, 'unknown behavior');
    // WebGL lifts this rule for GLSL ES 1.00.
    if (this.sawProgramToken && this.version === 300)
      diagnostics.report(line, '#extension', "must come before the shader's code");
    if (name === 'all' && (behavior === 'require' || behavior === 'enable')) {
      diagnostics.report(line, name, "takes only 'warn' or 'disable'");
    }
    if (name !== 'all' && !this.available.includes(name)) {
      const message = 'extension is not supported, or getExtension has not enabled it';
      if (behavior !== 'require') return diagnostics.warn(line, name, message);
      // It is turned on all the same, so that each use of it is not another error.
      diagnostics.report(line, name, message);
    }
    for (const extension of name === 'all' ? this.available : [name]) {
      // One set serves the whole shader, so the last directive about an extension decides.
      if (behavior !== 'disable') this.extensions.add(extension);
      else this.extensions.delete(extension);
    }
  }
}

export function preprocess(source: string, options: CompileOptions, diagnostics: Diagnostics): Preprocessed {
  return new Preprocessor(source, options, diagnostics).run();
}
