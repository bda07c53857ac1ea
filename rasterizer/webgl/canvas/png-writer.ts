// Reaches pngjs, which needs Node, and so is loaded by the first call.
// The build puts pngjs's encoder in this module's place: see scripts/build/self-contained.ts.

export function writePng(image: { width: number; height: number; data: Buffer }): Buffer {
  const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);
  const { PNG } = require('pngjs') as typeof import('pngjs');
  return PNG.sync.write(image as InstanceType<typeof PNG>);
}
