// Writes a recording as a scene module that a person can read and edit.
import createContext from '../../rasterizer/index.ts';
import { flatten } from '../../scene/capture/portable.ts';
import { constantsOf } from '../../scene/recording/constants.ts';
import { COLOR_SPACE, RESIZE } from '../../scene/recording/methods.ts';
import type { Call, Recording, Value } from '../../scene/recording/recording.ts';
import { type ArrayValue, bytesOf, decode, SPECIAL_VALUES, type TypedArray } from '../../scene/recording/values.ts';
import { closeContext } from '../../scene/scene.ts';

const NUMBERS_A_LINE = 8;

const formatNumber = (value: number): string => (Object.is(value, -0) ? '-0' : String(value));

/** The fewest digits that give the same float32. */
function formatFloat(value: number): string {
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Object.is(Math.fround(short), value)) return formatNumber(short);
  }
  return formatNumber(value === 0 ? value : Number(value.toPrecision(9)));
}

function formatArray(elements: TypedArray): string {
  const words = Array.from(elements, elements instanceof Float32Array ? formatFloat : formatNumber);
  const lines: string[] = [];
  for (let at = 0; at < words.length; at += NUMBERS_A_LINE) lines.push(words.slice(at, at + NUMBERS_A_LINE).join(', '));
  const list = lines.length > 1 ? `\n${lines.map((line) => `    ${line},\n`).join('')}  ` : lines.join('');
  return `new ${elements.constructor.name}([${list}])`;
}

/** Text of several lines, such as a shader, keeps its lines. */
function formatText(text: string): string {
  if (!text.includes('\n')) return JSON.stringify(text);
  return `\`${text.replace(/[\\`$]/g, '\\$&').replaceAll('\r', '\\r')}\``;
}

/** The recording must have been recorded or read, so that its methods, handles and enums are plain names. */
export function moduleOf(recording: Recording): string {
  const { size, webgl2, attributes, calls, data } = flatten(recording).recording;
  const context = createContext(1, 1, { createWebGL2Context: webgl2 })!;
  const coreEnums = constantsOf(context).values;
  closeContext(context);
  const extensions: string[] = [];
  const scope = { handles: new Map(), data, constant: () => 0 };

  function formatWord(word: string): string {
    if (word.startsWith('@')) return word.slice(1);
    if (SPECIAL_VALUES.has(word)) return word;
    const holders = (name: string): string[] => (coreEnums.has(name) ? ['gl'] : extensions);
    const formatEnum = (name: string): string =>
      holders(name)
        .map((holder) => `${holder}.${name}`)
        .join(' ?? ');
    return word.split('|').map(formatEnum).join(' | ');
  }

  function formatStored(value: Value & ArrayValue): string {
    const array = decode(value, scope) as TypedArray;
    const isTyped = value.array !== 'ArrayBuffer' && value.array !== 'DataView';
    if (isTyped && value.zeros !== undefined) return `new ${value.array}(${value.zeros})`;
    // Only its bytes say which NaN an element is.
    if (isTyped && !array.includes(NaN)) return formatArray(array);
    const buffer = `${formatArray(bytesOf(array) as TypedArray)}.buffer`;
    return value.array === 'ArrayBuffer' ? buffer : `new ${value.array}(${buffer})`;
  }

  function formatValue(value: Value, args: Value[]): string {
    if (typeof value === 'string') return formatWord(value);
    if (typeof value !== 'object' || value === null) return String(value);
    if (Array.isArray(value)) return `[${value.map((item) => formatValue(item, args)).join(', ')}]`;
    if ('array' in value) return formatStored(value as Value & ArrayValue);
    if ('text' in value) return formatText(value.text as string);
    if ('block' in value)
      return `gl.getUniformBlockIndex(${formatWord(args[0] as string)}, ${formatText(value.block as string)})`;
    const [width, height] = value.image as number[];
    return `{ width: ${width}, height: ${height}, data: ${formatArray(new Uint8ClampedArray(data.get(value.data as string)!))} }`;
  }

  const boundNames = new Set<string>();
  function statementsOf(call: Call): string[] {
    const { call: method, on = '@gl', returns } = call;
    const args = call.args.map((value) => formatValue(value, call.args));
    if (method === RESIZE) return [`Object.assign(gl.canvas, { width: ${args[0]}, height: ${args[1]} });`];
    if (method === COLOR_SPACE) return [`gl.${method} = ${args[0]};`];
    const statement = `${on.slice(1)}.${method}(${args.join(', ')});`;
    if (method === 'bindAttribLocation') boundNames.add(statement);
    if (typeof returns === 'string') {
      if (method === 'getExtension') extensions.push(returns.slice(1));
      return [`const ${returns.slice(1)} = ${statement}`];
    }
    // A link's result is the locations that later calls take for granted.
    const bindings = Object.entries(returns ?? {}).map(
      ([name, location]) => `gl.bindAttribLocation(${args[0]}, ${location}, ${formatText(name)});`,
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
