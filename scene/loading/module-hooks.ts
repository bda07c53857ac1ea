// A module hook for Node. A scene is an ES module even where no package.json says so; there tsx would make CommonJS
// of it, which can neither await at the top level nor use import.meta.
import { readFile } from 'node:fs/promises';
import type { ResolveHook } from 'node:module';

const MODULE_SYNTAX = /^\s*(import\s*[\w{*'"]|export\s)/m;

export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  const resolved = await nextResolve(specifier, context);
  const url = new URL(resolved.url);
  const isAmbiguous = url.protocol === 'file:' && resolved.format !== 'module' && /\.[jt]sx?$/.test(url.pathname);
  if (!isAmbiguous || url.pathname.includes('/node_modules/')) return resolved;
  return MODULE_SYNTAX.test(await readFile(url, 'utf8')) ? { ...resolved, format: 'module' } : resolved;
};
