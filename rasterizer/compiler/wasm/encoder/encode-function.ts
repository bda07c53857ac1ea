// Writes a scheduled function as Wasm instructions, reusing each local as soon as its value is dead.
import { isAll } from '../builder/simplify.ts';
import type { Instruction, WasmType } from '../instructions.ts';
import type { CompiledFunction, FunctionBody, Node, Region, Slot, Statement } from '../ir.ts';
import { ByteWriter, laneBytes } from './bytes.ts';
import { Fences } from './fences.ts';
import {
  BLOCK,
  BR,
  BR_IF,
  CALL,
  DROP,
  ELSE,
  END,
  GLOBAL_GET,
  I32_CONST,
  IF,
  LOCAL_GET,
  LOCAL_SET,
  LOOP,
  NO_RESULT,
  V128_CONST,
} from './opcodes.ts';
import { schedule } from './schedule.ts';

const REGION_OPCODES: Record<Region['kind'], number> = { block: BLOCK, loop: LOOP, if: IF };

/** Scalars and zero cost less to make again than to keep. */
function isCheapConstant(node: Node): boolean {
  return node.constant !== null && (node.type === 'i32' || isAll(node, 0));
}

class FunctionEncoder {
  readonly code = new ByteWriter();
  readonly locals: WasmType[];
  readonly calls: CompiledFunction['calls'][number][] = [];
  readonly constants: CompiledFunction['constants'][number][] = [];
  private readonly fences = new Fences(this.code);
  private readonly free: Record<WasmType, number[]> = { i32: [], v128: [] };
  /** The loops being written, outermost first, each with the locals that must last until it ends. */
  private readonly loops: { region: Region; held: (Node | Slot)[] }[] = [];

  constructor(body: FunctionBody) {
    this.locals = body.parameters.map((parameter, index) => {
      parameter.local = index;
      return parameter.type;
    });
    this.region(body.root);
  }

  private region(region: Region): void {
    if (region.kind === 'loop') this.loops.push({ region, held: [] });
    for (const statement of region.statements) if (statement.live) this.statement(statement);
    if (region.kind === 'loop') for (const { type, local } of this.loops.pop()?.held ?? []) this.free[type].push(local);
  }

  private statement({ action, operands, region, prelude }: Statement): void {
    const { code } = this;
    for (const node of prelude?.reverse() ?? []) {
      if (isCheapConstant(node)) continue;
      this.compute(node);
      this.set(node);
      this.fences.afterValue(node);
    }
    if (action.kind === 'nest' || action.kind === 'call') this.fences.restart();
    if (action.kind !== 'load') for (const operand of operands) this.push(operand);
    switch (action.kind) {
      case 'load':
        this.compute(action.value);
        return this.set(action.value);
      case 'store':
        return this.instruction(action.instruction, action.offset, action.lane === undefined ? null : [action.lane]);
      case 'read':
        this.get(action.slot);
        return this.set(action.value);
      case 'write':
        this.set(action.slot);
        return this.release(action.slot);
      case 'call':
        code.byte(CALL);
        this.calls.push({ at: code.blank(), callee: action.callee.compile() });
        for (const result of action.results.filter((_, i) => action.callee.wanted & (1 << i)).reverse()) {
          if (result.uses > 0) this.set(result);
          else code.byte(DROP);
        }
        return;
      case 'branch':
        code.byte(operands.length > 0 ? BR_IF : BR);
        return code.unsigned(region.depth - action.target.depth);
      case 'nest':
        action.regions.forEach((inner, index) => {
          code.all(index === 0 ? [REGION_OPCODES[inner.kind], NO_RESULT] : [ELSE]);
          this.region(inner);
          this.fences.restart();
        });
        if (action.regions.length > 0) code.byte(END);
    }
  }

  /** Puts an operand on the stack. */
  private push(node: Node): void {
    if (node.nesting > 0 || isCheapConstant(node)) this.compute(node);
    else this.get(node);
  }

  private compute(node: Node): void {
    const { code } = this;
    if (node.constant === null) {
      this.fences.countInstruction();
      for (let i = 0; i < node.operands.length; i++) this.push(node.operands[i]);
      this.instruction(node.instruction as Instruction, node.offset, node.immediates);
    } else if (node.type === 'i32') {
      code.byte(I32_CONST);
      code.signed(node.constant[0]);
    } else if (isCheapConstant(node)) {
      code.all([...V128_CONST, ...laneBytes(node.constant)]);
    } else {
      // V8 builds a vector constant from scalars, and does so again inside loops. Reading a global is one load.
      code.byte(GLOBAL_GET);
      this.constants.push({ at: code.blank(), lanes: node.constant });
    }
  }

  private instruction(instruction: Instruction, offset: number, immediates: readonly number[] | null): void {
    const { opcode } = instruction;
    for (let i = 0; i < opcode.length; i++) this.code.byte(opcode[i]);
    if (instruction.accessesMemory) {
      this.code.byte(0); // No promise of alignment.
      this.code.unsigned(offset);
    }
    if (immediates !== null) this.code.all(immediates);
  }

  private get(holder: Node | Slot): void {
    this.code.byte(LOCAL_GET);
    this.code.unsigned(holder.local);
    this.release(holder);
  }

  private set(holder: Node | Slot): void {
    if (holder.local < 0) holder.local = this.free[holder.type].pop() ?? this.locals.push(holder.type) - 1;
    this.code.byte(LOCAL_SET);
    this.code.unsigned(holder.local);
  }

  /** After its last use a local is free, unless a loop that it was made outside of will come back to it. */
  private release(holder: Node | Slot): void {
    if (--holder.uses > 0) return;
    const loop = this.loops.find(({ region }) => region.depth > (holder.home as Region).depth);
    if (loop === undefined) this.free[holder.type].push(holder.local);
    else loop.held.push(holder);
  }
}

/** `wanted` has a bit for each result to keep. A body can be compiled only once. */
export function compileFunction(name: string, body: FunctionBody, wanted = -1): CompiledFunction {
  body.results.splice(0, Infinity, ...body.results.filter((_, i) => wanted & (1 << i)));
  schedule(body);
  const { code, locals, calls, constants } = new FunctionEncoder(body);
  const [parameters, results] = [body.parameters, body.results].map((nodes) => nodes.map(({ type }) => type));
  return { name, parameters, results, locals: locals.slice(parameters.length), code: code.finish(), calls, constants };
}
