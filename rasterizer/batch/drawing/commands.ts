// Draw commands, and the layouts in which OpenGL keeps them in a buffer (OpenGL 4.6, section 10.4).
import { STORAGE } from '../buffers/shared-buffer.ts';
import { bytesOf } from '../buffers/storage.ts';
import { VertexBuffer } from '../buffers/vertex-buffer.ts';
import { BatchError, checkWhole } from '../errors.ts';

export interface Command {
  /** Vertices, or indices if the batch has them. */
  count: number;
  instanceCount: number;
  first: number;
  /** Added to each index. */
  baseVertex: number;
  firstInstance: number;
}

/** Each field is a 32-bit word. */
const LAYOUTS = {
  arrays: ['count', 'instanceCount', 'first', 'firstInstance'],
  elements: ['count', 'instanceCount', 'first', 'baseVertex', 'firstInstance'],
} as const;

export type CommandBuffer = VertexBuffer | ArrayBufferView | ArrayBuffer;

export interface CommandRange {
  /** The number of commands. By default, as many as the buffer holds. */
  count?: number;
  /** Bytes before the first command. */
  offset?: number;
  /** Bytes from one command to the next. 0, the default, means that they are tightly packed. */
  stride?: number;
}

export function readCommands(buffer: CommandBuffer, layout: keyof typeof LAYOUTS, range: CommandRange): Command[] {
  const isVertexBuffer = buffer instanceof VertexBuffer;
  const label = isVertexBuffer ? `indirect buffer "${buffer.name}"` : 'the indirect buffer';
  const bytes = isVertexBuffer
    ? buffer[STORAGE].read(0, buffer.length * buffer.format.stride)
    : bytesOf(buffer, 'An indirect buffer that is no VertexBuffer');
  const fields = LAYOUTS[layout];
  const size = fields.length * 4;
  const { offset = 0, stride = 0 } = range;
  for (const [name, value] of Object.entries({ offset, stride })) {
    if (checkWhole(`The ${name} in ${label}`, value) % 4 === 0) continue;
    throw new BatchError(`The ${name} in ${label} is ${value}, but must be a multiple of 4.`);
  }
  const step = stride === 0 ? size : checkWhole(`The stride in ${label}`, stride, size);
  // Rounding up makes a last command that is cut short an error.
  const { count = Math.ceil(Math.abs(bytes.length - offset) / step) } = range;
  if (checkWhole(`The number of commands in ${label}`, count) === 0) return [];
  const needed = offset + (count - 1) * step + size;
  if (needed > bytes.length) {
    throw new BatchError(
      `Cannot read ${label}: it is too short. It has ${bytes.length} bytes, and ${count} ${size}-byte commands from offset ${offset} need ${needed}.`,
    );
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset + offset);
  return Array.from({ length: count }, (_, at) => {
    const command = { count: 0, instanceCount: 0, first: 0, baseVertex: 0, firstInstance: 0 };
    fields.forEach((field, word) => {
      command[field] = view[field === 'baseVertex' ? 'getInt32' : 'getUint32'](at * step + word * 4, true);
    });
    return command;
  });
}
