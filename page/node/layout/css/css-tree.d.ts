// The types of css-tree cover only its main entry point, which also loads the large grammar of all properties.
declare module 'css-tree/tokenizer' {
  export const tokenTypes: Record<string, number>;
  export function tokenize(source: string, onToken: (type: number, start: number, end: number) => void): void;
}

declare module 'css-tree/utils' {
  export { ident, string, url } from 'css-tree';
}
