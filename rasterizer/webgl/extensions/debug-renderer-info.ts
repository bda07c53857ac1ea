// WEBGL_debug_renderer_info: the names that a browser hides from `VENDOR` and `RENDERER`. Here they are the same.
import type { Extension } from '../bindings/module.ts';

const ENUMS = { UNMASKED_VENDOR_WEBGL: 0x9245, UNMASKED_RENDERER_WEBGL: 0x9246 };

export const debugRendererInfo: Extension = {
  name: 'WEBGL_debug_renderer_info',
  versions: [1, 2],
  enums: ENUMS,
  parameters: Object.fromEntries(Object.values(ENUMS).map((name) => [name, () => 'exact-gl'])),
};
