// The code that a worker thread starts with, as text.
// The build puts the whole bundled worker in this module's place: see scripts/build/self-contained.ts.

/** Run from source, a worker needs a TypeScript loader of its own. */
export function workerProgram(): string {
  const here = import.meta.url;
  if (!here.endsWith('.ts')) return `import(${JSON.stringify(new URL('worker.js', here))})`;
  const [loader, worker] = [import.meta.resolve('tsx/esm/api'), new URL('worker.ts', here)].map((url) =>
    JSON.stringify(url),
  );
  return `import(${loader}).then(({ register }) => (register(), import(${worker})))`;
}
