// Reaches the code of the JPEG and WebP encoders, which are rarely needed, and so are read by the first call.
// The build puts a module in this one's place that has the same in a file of the package: see
// scripts/build/self-contained.ts.

export const ENCODER_FILES = {
  jpegScript: 'jpeg-js/lib/encoder.js',
  webpScript: '@jsquash/webp/codec/enc/webp_enc.js',
  webpModule: '@jsquash/webp/codec/enc/webp_enc.wasm',
};

export function encoderCode(name: keyof typeof ENCODER_FILES): Buffer {
  const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);
  return process.getBuiltinModule('node:fs').readFileSync(require.resolve(ENCODER_FILES[name]));
}
