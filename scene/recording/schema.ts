// The shapes of a scene's settings and of a recording's lines, with messages for what does not fit.
import { z } from 'zod';
import { nearestRule } from '../../rasterizer/restore.ts';
import { RECORDED_RULES } from '../scene.ts';
import { LIMITS } from './limits.ts';
import { isRecorded, isRestoring, type RestoringMethod } from './methods.ts';
import type { Value } from './recording.ts';
import { SPECIAL_VALUES, TYPED_ARRAYS } from './values.ts';

const SIZE_MESSAGE = `must be [width, height], in whole numbers from 1 to ${LIMITS.side}`;
const side = z.int(SIZE_MESSAGE).min(1, SIZE_MESSAGE).max(LIMITS.side, SIZE_MESSAGE);

export const surfaceSchema = z.object({
  size: z.tuple([side, side], SIZE_MESSAGE),
  webgl2: z.boolean('must be true or false'),
  attributes: z.record(z.string(), z.union([z.boolean(), z.string()], 'must be true, false or a string')),
});

/** The attributes become the options of a replay's context, where a canvas's limits are rules. */
const attributes = surfaceSchema.shape.attributes.superRefine((given, issues) => {
  const refuse = (name: string, message: string): void => issues.addIssue({ code: 'custom', path: [name], message });
  for (const name of ['rules', 'threads']) if (name in given) refuse(name, 'is not an attribute of a context');
  for (const name of RECORDED_RULES) {
    const limit = Number(given[name] ?? 1);
    if (nearestRule(name, limit) !== limit) refuse(name, 'is not a limit that a canvas can have');
  }
});

export const headerSchema = surfaceSchema.extend({ name: z.string(), attributes });
export const frameHeaderSchema = headerSchema.extend({ faults: z.array(z.string()).optional() });

const hash = z.string().regex(/^[0-9a-f]{32}$/, 'must be 32 hexadecimal digits');
const handle = z.string().regex(/^@\w+$/, 'must be a handle such as @buffer1');
const special = z.enum([...SPECIAL_VALUES.keys()]);
const enumNames = z.string().regex(/^[A-Z]\w*(\|[A-Z]\w*)*$/, 'must be an enum, a handle or a number');
const array = z.enum([...Object.keys(TYPED_ARRAYS), 'ArrayBuffer', 'DataView']);
const count = z.int().min(0);

const scalar = z.union([
  z.number(),
  z.boolean(),
  z.null(),
  special,
  handle,
  enumNames,
  z.strictObject({ text: z.string() }),
]);

const value: z.ZodType<Value> = z.union(
  [
    scalar,
    z.array(scalar),
    z.strictObject({ array, data: hash }),
    z.strictObject({ array: z.enum(Object.keys(TYPED_ARRAYS)), values: z.array(z.union([z.number(), special])) }),
    z.strictObject({ array, zeros: count.max(LIMITS.zeros) }),
    z.strictObject({ image: z.tuple([count, count]), floats: z.literal(true).optional(), data: hash }),
    z.strictObject({ block: z.string() }),
  ],
  'is not a value that a recording can hold',
);

export const callSchema = z.strictObject({
  call: z.string().refine(isRecorded, 'is not a WebGL method that a recording can hold'),
  args: z.array(value).max(16),
  on: handle.optional(),
  returns: z.union([handle, z.record(z.string(), z.int())]).optional(),
});

export const startSchema = callSchema.omit({ call: true }).extend({
  start: z.string().refine((name) => isRecorded(name) || isRestoring(name), 'is not a method that a start can hold'),
});

const shape = [side, side, z.literal([1, 4], 'must be 1 or 4 samples')] as const;
const anEnum = z.union([enumNames, count]);
const arrayOf = (...names: string[]): z.ZodType => z.looseObject({ array: z.enum(names) });

/** These methods go past WebGL's own checks. */
export const RESTORING_ARGUMENTS: Record<RestoringMethod, z.ZodType> = {
  writeColor: z.tuple([...shape, anEnum, anEnum, anEnum, arrayOf(...Object.keys(TYPED_ARRAYS))]),
  writeDepth: z.tuple([...shape, z.literal([16, 24, 32]), arrayOf('Uint32Array')]),
  writeStencil: z.tuple([...shape, arrayOf('Uint8Array')]),
  addToQuery: z.tuple([anEnum, count]),
  advanceFeedback: z.tuple([count.max(2 ** 31)]),
};

export const deflatedSchema = z.strictObject({ data: hash, bytes: count.min(1), deflate: z.string() });
export const dataSchema = z.strictObject({ data: hash, base64: z.string() });
export const endSchema = z.strictObject({ end: z.literal(true), calls: count });
export const frameEndSchema = endSchema.extend({ start: count, check: hash.optional() });
