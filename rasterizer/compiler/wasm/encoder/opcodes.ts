// The bytes of Wasm's binary format for control, locals, globals and constants. instructions.ts has the rest.
import type { WasmType } from '../instructions.ts';

export const TYPE_CODES: Record<WasmType, number> = { i32: 0x7f, v128: 0x7b };
export const NO_RESULT = 0x40;

export const BLOCK = 0x02;
export const LOOP = 0x03;
export const IF = 0x04;
export const ELSE = 0x05;
export const END = 0x0b;
export const BR = 0x0c;
export const BR_IF = 0x0d;
export const CALL = 0x10;
export const DROP = 0x1a;
export const LOCAL_GET = 0x20;
export const LOCAL_SET = 0x21;
export const GLOBAL_GET = 0x23;
export const GLOBAL_SET = 0x24;
export const I32_CONST = 0x41;
export const V128_CONST = [0xfd, 12];
