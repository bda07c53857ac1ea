// A shader's source as the compiler counts its lines.

export const linesOf = (source: string): string[] => source.split(/\r\n?|\n/);
