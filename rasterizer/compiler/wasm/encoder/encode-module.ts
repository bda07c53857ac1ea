// Writes a function, with those that it calls, as a Wasm module that imports the heap and exports the function as `run`.
import type { CompiledFunction } from '../ir.ts';
import { MAX_PAGES } from '../memory.ts';
import { ByteWriter, laneBytes } from './bytes.ts';
import { END, I32_CONST, TYPE_CODES, V128_CONST } from './opcodes.ts';

const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTIONS = { custom: 0, type: 1, import: 2, function: 3, global: 6, export: 7, code: 10 };
const FUNCTION_TYPE = 0x60;
const SHARED_MEMORY = [0x02, 0x03];
const MUTABLE = 1;
const FUNCTION_NAMES = 1;

/** A function's entry in the code section, without its size. Its constants are added to `globals`. */
function link(compiled: CompiledFunction, functions: CompiledFunction[], globals: (readonly number[])[]): Uint8Array {
  const entry = new ByteWriter();
  entry.list(compiled.locals, (type) => entry.all([1, TYPE_CODES[type]]));
  const start = entry.length;
  entry.all(compiled.code);
  for (const { at, callee } of compiled.calls) entry.fillBlank(start + at, functions.indexOf(callee));
  for (const { at, lanes } of compiled.constants) entry.fillBlank(start + at, globals.push(lanes) - 1);
  entry.byte(END);
  return entry.finish();
}

export function encodeModule(main: CompiledFunction): Uint8Array<ArrayBuffer> {
  // A set's iterator also meets what is added on the way.
  const reached = new Set([main]);
  for (const { calls } of reached) for (const { callee } of calls) reached.add(callee);
  const functions = [...reached];
  // The lanes that each starts with. The first two are the fences'.
  const globals: (readonly number[])[] = [[0], [0, 0, 0, 0]];
  const bodies = functions.map((compiled) => link(compiled, functions, globals));

  const module = new ByteWriter();
  const section = (id: number, write: (out: ByteWriter) => void, into = module): void => {
    const out = new ByteWriter();
    write(out);
    into.byte(id);
    into.sized(out.finish());
  };
  module.all(HEADER);
  section(SECTIONS.type, (out) =>
    out.list(functions, ({ parameters, results }) => {
      out.byte(FUNCTION_TYPE);
      for (const values of [parameters, results]) out.list(values, (type) => out.byte(TYPE_CODES[type]));
    }),
  );
  section(SECTIONS.import, (out) => {
    out.unsigned(1);
    out.name('heap');
    out.name('memory');
    out.all(SHARED_MEMORY);
    out.unsigned(1);
    out.unsigned(MAX_PAGES);
  });
  section(SECTIONS.function, (out) => out.list(functions, (_, index) => out.unsigned(index)));
  // The globals are mutable only so that V8 does not turn them back into constants.
  section(SECTIONS.global, (out) =>
    out.list(globals, (lanes) => {
      if (lanes.length === 1) return out.all([TYPE_CODES.i32, MUTABLE, I32_CONST, lanes[0], END]);
      out.all([TYPE_CODES.v128, MUTABLE]);
      out.all(V128_CONST);
      out.all(laneBytes(lanes));
      out.byte(END);
    }),
  );
  section(SECTIONS.export, (out) => {
    out.unsigned(1);
    out.name('run');
    out.all([0, 0]); // Function 0.
  });
  section(SECTIONS.code, (out) => out.list(bodies, (body) => out.sized(body)));
  // Profilers show these names.
  section(SECTIONS.custom, (custom) => {
    custom.name('name');
    const writeNames = (out: ByteWriter): void =>
      out.list(functions, ({ name }, index) => {
        out.unsigned(index);
        out.name(name);
      });
    section(FUNCTION_NAMES, writeNames, custom);
  });
  return module.finish();
}
