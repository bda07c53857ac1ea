// Reads and removes a shader's preprocessor directives.
import { applyEdits, type Tokens } from './tokens.ts';

interface Directive {
  start: number;
  end: number;
  /** What follows the `#`, such as `['version', '300', 'es']`. */
  texts: string[];
}

function directivesOf(tokens: Tokens): Directive[] {
  const directives: Directive[] = [];
  tokens.forEach(({ directive, text }, at) => {
    if (directive === at) directives.push({ start: at, end: at + 1, texts: [] });
    else if (directive !== undefined) {
      directives.at(-1)!.texts.push(text);
      directives.at(-1)!.end++;
    }
  });
  return directives;
}

function removeDirectives(tokens: Tokens, isUnwanted: (texts: string[]) => boolean): Tokens {
  const unwanted = directivesOf(tokens).filter(({ texts }) => isUnwanted(texts));
  return applyEdits(
    tokens,
    unwanted.map(({ start, end }) => ({ start, end, text: '' })),
  );
}

export const withoutVersionAndExtensions = (tokens: Tokens): Tokens =>
  removeDirectives(tokens, ([name]) => name === 'version' || name === 'extension');
