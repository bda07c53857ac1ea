// Writes a recording as a scene module that a person can read and edit.
import createContext from '../../rasterizer/index.ts';
import { constantsOf } from '../../scene/recording/constants.ts';
import { RESIZE } from '../../scene/recording/methods.ts';
import type { Call, Recording, Value } from '../../scene/recording/recording.ts';
import { type ArrayValue, bytesOf, decode, SPECIAL_VALUES, type TypedArray } from '../../scene/recording/values.ts';
import { closeContext } from '../../scene/scene.ts';

const NUMBERS_A_LINE = 8;

const spell = (value: number): string => (Object.is(value, -0) ? '-0' : String(value));

/** The fewest digits that give the same float32. */
function spellFloat(value: number): string {
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Object.is(Math.fround(short), value)) return spell(short);
  }
  return spell(value === 0 ? value : Number(value.toPrecision(9)));
}

function spellArray(elements: TypedArray): string {
  const words = Array.from(elements, elements instanceof Float32Array ? spellFloat : spell);
  const lines: string[] = [];
  for (let at = 0; at < words.length; at += NUMBERS_A_LINE) lines.push(words.slice(at, at + NUMBERS_A_LINE).join(', '));
  const list = lines.length > 1 ? `\n${lines.map((line) => `    ${line},\n`).join('')}  ` : lines.join('');
  return `new ${elements.constructor.name}([${list}])`;
}

/** Text of several lines, such as a shader, keeps its lines. */
function spellText(text: string): string {
  if (!text.includes('\n')) return JSON.stringify(text);
  return `\`${text.replace(/[\\`$]/g, '\\$&').replaceAll('\r', '\\r')}\``;
}

/** The recording must be one that was just recorded, so that its methods, handles and enums are plain names. */
export function moduleOf({ size, webgl2, attributes, calls, data }: Recording): string {
  const context = createContext(1, 1, { createWebGL2Context: webgl2 })!;
  const coreEnums = constantsOf(context).values;
  closeContext(context);
  const extensions: string[] = [];
  const scope = { handles: new Map(), data, constant: () => 0 };

  function spellWord(word: string): string {
    if (word.startsWith('@')) return word.slice(1);
    if (SPECIAL_VALUES.has(word)) return word;
    const holders = (name: string): string[] => (coreEnums.has(name) ? ['gl'] : extensions);
    const spellEnum = (name: string): string =>
      holders(name)
        .map((holder) => `${holder}.${name}`)
        .join(' ?? ');
    return word.split('|').map(spellEnum).join(' | ');
  }

  function spellStored(value: Value & ArrayValue): string {
    const array = decode(value, scope) as TypedArray;
    const isTyped = value.array !== 'ArrayBuffer' && value.array !== 'DataView';
    if (isTyped && value.zeros !== undefined) return `new ${value.array}(${value.zeros})`;
    // Only its bytes say which NaN an element is.
    if (isTyped && !array.includes(NaN)) return spellArray(array);
    const buffer = `${spellArray(bytesOf(array) as TypedArray)}.buffer`;
    return value.array === 'ArrayBuffer' ? buffer : `new ${value.array}(${buffer})`;
  }

  function spellValue(value: Value, args: Value[]): string {
    if (typeof value === 'string') return spellWord(value);
    if (typeof value !== 'object' || value === null) return String(value);
    if (Array.isArray(value)) return `[${value.map((item) => spellValue(item, args)).join(', ')}]`;
    if ('array' in value) return spellStored(value as Value & ArrayValue);
    if ('text' in value) return spellText(value.text as string);
    if ('block' in value)
      return `gl.getUniformBlockIndex(${spellWord(args[0] as string)}, ${spellText(value.block as string)})`;
    const [width, height] = value.image as number[];
    return `{ width: ${width}, height: ${height}, data: ${spellArray(new Uint8ClampedArray(data.get(value.data as string)!))} }`;
  }

  const boundNames = new Set<string>();
  function statementsOf(call: Call): string[] {
    const { call: method, on = '@gl', returns } = call;
    const args = call.args.map((value) => spellValue(value, call.args));
    if (method === RESIZE) return [`Object.assign(gl.canvas, { width: ${args[0]}, height: ${args[1]} });`];
    const statement = `${on.slice(1)}.${method}(${args.join(', ')});`;
    if (method === 'bindAttribLocation') boundNames.add(statement);
    if (typeof returns === 'string') {
      if (method === 'getExtension') extensions.push(returns.slice(1));
      return [`const ${returns.slice(1)} = ${statement}`];
    }
    // A link's result is the locations that later calls take for granted.
    const bindings = Object.entries(returns ?? {}).map(
      ([name, location]) => `gl.bindAttribLocation(${args[0]}, ${location}, ${spellText(name)});`,
    );
    return [...bindings.filter((binding) => !boundNames.has(binding)), statement];
  }

  return [
    '// A scene shrunk by exact-gl. `exact-gl validate` takes this file.',
    `export const size = [${size.join(', ')}];`,
    `export const webgl2 = ${webgl2};`,
    `export const attributes = ${JSON.stringify(attributes)};`,
    '',
    'export default function draw(gl) {',
    ...calls.flatMap(statementsOf).map((statement) => `  ${statement}`),
    '}',
    '',
  ].join('\n');
}
