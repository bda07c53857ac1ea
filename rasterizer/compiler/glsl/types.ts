// GLSL's types. Each type exists once, so `===` compares them (a structure is one type for each declaration).
// A value flattens to `components` scalars: matrices column by column, arrays and structures in order.

export type BaseType = 'float' | 'int' | 'uint' | 'bool';
export type Precision = 'lowp' | 'mediump' | 'highp';

interface Flattened {
  /** As a shader spells it. */
  readonly name: string;
  /** Scalars in a value of this type. A sampler counts as one. */
  readonly components: number;
  /** Samplers among those components. */
  readonly samplers: number;
}

export interface VoidType extends Flattened {
  readonly kind: 'void';
}

/** A scalar (1 row), a vector (1 column) or a matrix. */
export interface NumericType extends Flattened {
  readonly kind: 'numeric';
  readonly base: BaseType;
  readonly columns: number;
  readonly rows: number;
  readonly glType: number;
}

export interface SamplerType extends Flattened {
  readonly kind: 'sampler';
  readonly base: 'float' | 'int' | 'uint';
  readonly dimension: '2D' | '3D' | 'Cube' | '2DArray';
  readonly shadow: boolean;
  readonly glType: number;
}

export interface FieldDeclaration {
  readonly name: string;
  readonly type: Type;
  readonly precision: Precision | undefined;
  /** Set only on the members of a uniform block. */
  readonly rowMajor?: boolean;
}

export interface Field extends FieldDeclaration {
  /** Components before this field. */
  readonly offset: number;
  /** Samplers before this field. */
  readonly samplerOffset: number;
}

export interface StructType extends Flattened {
  readonly kind: 'struct';
  readonly fields: readonly Field[];
  readonly fieldsByName: ReadonlyMap<string, Field>;
  /** 1 for a structure that holds no other. */
  readonly nesting: number;
  readonly holdsArray: boolean;
}

export interface ArrayType extends Flattened {
  readonly kind: 'array';
  /** Never an array itself. */
  readonly element: Type;
  readonly length: number;
}

export type Type = VoidType | NumericType | SamplerType | StructType | ArrayType;

/** The GL enums of the scalar and the three vectors. */
const VECTORS = {
  float: { prefix: '', glTypes: [0x1406, 0x8b50, 0x8b51, 0x8b52] },
  int: { prefix: 'i', glTypes: [0x1404, 0x8b53, 0x8b54, 0x8b55] },
  uint: { prefix: 'u', glTypes: [0x1405, 0x8dc6, 0x8dc7, 0x8dc8] },
  bool: { prefix: 'b', glTypes: [0x8b56, 0x8b57, 0x8b58, 0x8b59] },
};

/** GL enums by columns, then rows, both from 2. */
const MATRICES = [
  [0x8b5a, 0x8b65, 0x8b66],
  [0x8b67, 0x8b5b, 0x8b68],
  [0x8b69, 0x8b6a, 0x8b5c],
];

const SAMPLERS = {
  '2D': { float: 0x8b5e, int: 0x8dca, uint: 0x8dd2, shadow: 0x8b62 },
  '3D': { float: 0x8b5f, int: 0x8dcb, uint: 0x8dd3, shadow: undefined },
  Cube: { float: 0x8b60, int: 0x8dcc, uint: 0x8dd4, shadow: 0x8dc5 },
  '2DArray': { float: 0x8dc1, int: 0x8dcf, uint: 0x8dd7, shadow: 0x8dc4 },
};

export const VOID: VoidType = { kind: 'void', name: 'void', components: 0, samplers: 0 };

const named = new Map<string, Type>([['void', VOID]]);
const numerics: Record<BaseType, NumericType[]> = { float: [], int: [], uint: [], bool: [] };

function defineNumeric(name: string, base: BaseType, rows: number, columns: number, glType: number): NumericType {
  const type: NumericType = {
    kind: 'numeric',
    name,
    components: rows * columns,
    samplers: 0,
    base,
    columns,
    rows,
    glType,
  };
  numerics[base][(columns - 1) * 4 + rows - 1] = type;
  named.set(name, type);
  return type;
}

for (const base of Object.keys(VECTORS) as BaseType[]) {
  const { prefix, glTypes } = VECTORS[base];
  glTypes.forEach((glType, i) => defineNumeric(i === 0 ? base : `${prefix}vec${i + 1}`, base, i + 1, 1, glType));
}
for (let columns = 2; columns <= 4; columns++) {
  for (let rows = 2; rows <= 4; rows++) {
    const full = `mat${columns}x${rows}`;
    const name = rows === columns ? `mat${rows}` : full;
    named.set(full, defineNumeric(name, 'float', rows, columns, MATRICES[columns - 2][rows - 2]));
  }
}
for (const dimension of Object.keys(SAMPLERS) as SamplerType['dimension'][]) {
  for (const variety of ['float', 'int', 'uint', 'shadow'] as const) {
    const glType = SAMPLERS[dimension][variety];
    if (glType === undefined) continue;
    const shadow = variety === 'shadow';
    const base = shadow ? 'float' : variety;
    const name = `${VECTORS[base].prefix}sampler${dimension}${shadow ? 'Shadow' : ''}`;
    named.set(name, { kind: 'sampler', name, components: 1, samplers: 1, base, dimension, shadow, glType });
  }
}

/** Every type that has a keyword. */
export const BUILT_IN_TYPES: ReadonlyMap<string, Type> = named;

export function numericType(base: BaseType, rows = 1, columns = 1): NumericType {
  return numerics[base][(columns - 1) * 4 + rows - 1];
}

export const FLOAT = numericType('float');
export const INT = numericType('int');
export const UINT = numericType('uint');
export const BOOL = numericType('bool');

const arrays = new WeakMap<Type, Map<number, ArrayType>>();

export function arrayType(element: Type, length: number): ArrayType {
  const byLength = arrays.get(element) ?? new Map<number, ArrayType>();
  const type = byLength.get(length) ?? {
    kind: 'array',
    name: `${element.name}[${length}]`,
    components: element.components * length,
    samplers: element.samplers * length,
    element,
    length,
  };
  arrays.set(element, byLength.set(length, type));
  return type;
}

export function structType(name: string, declarations: readonly FieldDeclaration[]): StructType {
  let components = 0;
  let samplers = 0;
  let nesting = 1;
  const fields = declarations.map((declaration) => {
    const field = { ...declaration, offset: components, samplerOffset: samplers };
    components += field.type.components;
    samplers += field.type.samplers;
    const element = elementType(field.type);
    if (element.kind === 'struct') nesting = Math.max(nesting, element.nesting + 1);
    return field;
  });
  const hasArray = fields.some((field) => holdsArray(field.type));
  const fieldsByName = new Map(fields.map((field) => [field.name, field]));
  return { kind: 'struct', name, components, samplers, fields, fieldsByName, nesting, holdsArray: hasArray };
}

/** The element of an array; any other type is its own element. */
export function elementType(type: Type): Type {
  return type.kind === 'array' ? type.element : type;
}

export function elementCount(type: Type): number {
  return type.kind === 'array' ? type.length : 1;
}

/** Whether `*` between these types is the linear-algebra product. */
export function isMatrixProduct(left: NumericType, right: NumericType): boolean {
  return (left.columns > 1 || right.columns > 1) && left.rows > 1 && right.rows > 1;
}

export function holdsArray(type: Type): boolean {
  return type.kind === 'array' || (type.kind === 'struct' && type.holdsArray);
}

/** The base type of each flattened component. A sampler's is `int`. */
export function componentBases(type: Type): BaseType[] {
  if (type.kind === 'struct') return type.fields.flatMap((field) => componentBases(field.type));
  if (type.kind === 'array') return new Array<BaseType[]>(type.length).fill(componentBases(type.element)).flat();
  return new Array<BaseType>(type.components).fill(type.kind === 'numeric' ? type.base : 'int');
}
