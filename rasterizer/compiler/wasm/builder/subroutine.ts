// Functions that generated code calls. Each is compiled once, and copied into every routine that needs it.
import { compileFunction } from '../encoder/encode-function.ts';
import type { WasmType } from '../instructions.ts';
import type { Callee, CompiledFunction, FunctionBody } from '../ir.ts';
import { recordFunction, recorder } from './recorder.ts';
import type { Value } from './values.ts';

const MAX_KNOWN = 512;

/** By name. There is a variant for each choice of results that callers have wanted. */
const known = new Map<string, { resultTypes: WasmType[]; variants: Map<number, CompiledFunction> }>();

function calleeNamed(name: string, record: () => FunctionBody): Callee {
  let body: FunctionBody | undefined;
  let entry = known.get(name);
  if (entry === undefined) {
    body = record();
    if (known.size >= MAX_KNOWN) known.clear();
    known.set(name, (entry = { resultTypes: body.results.map(({ type }) => type), variants: new Map() }));
  }
  const { resultTypes, variants } = entry;
  return {
    resultTypes,
    wanted: 0,
    compile() {
      const { wanted } = this;
      if (!variants.has(wanted)) variants.set(wanted, compileFunction(name, body ?? record(), wanted));
      return variants.get(wanted) as CompiledFunction;
    },
  };
}

/**
 * Calls a Wasm function of its own. The name must say all that the code depends on. The body may use no value but its
 * parameters and must store nothing: a result that goes unused is not computed.
 */
export function subroutine<Inputs extends readonly Value[], Output extends Value>(
  name: string,
  inputs: readonly [...Inputs],
  OutputType: new (node: Value['node']) => Output,
  body: (...parameters: Inputs) => readonly Output[],
): Output[] {
  const record = (): FunctionBody =>
    recordFunction(() => {
      const parameters = inputs.map((input) => input.with(recorder().parameter(input.node.type)));
      return body(...(parameters as unknown as Inputs)).map((output) => output.node);
    });
  const { callees } = recorder();
  const callee = callees.get(name) ?? calleeNamed(name, record);
  callees.set(name, callee);
  const operands = inputs.map((input) => input.node);
  return recorder()
    .call(callee, operands)
    .map((node) => new OutputType(node));
}
