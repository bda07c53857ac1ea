// How a value with large arrays in it crosses between Node and the page: as JSON, with all their bytes in one text of Base64.
// Playwright would take several times as long over the arrays themselves.

const ARRAYS = { Uint8Array, Uint32Array };

export type Crossing = [json: string, base64: string];

/** An array stands in the JSON as its type, its first byte and its length in bytes. */
type Place = [keyof typeof ARRAYS, number, number];

export function takeApart(value: unknown): [json: string, parts: Uint8Array[]] {
  const parts: Uint8Array[] = [];
  let end = 0;
  const json = JSON.stringify(value, function (this: Record<string, unknown>, key) {
    const member = this[key];
    if (!(member instanceof Uint8Array || member instanceof Uint32Array)) return member;
    parts.push(new Uint8Array(member.buffer, member.byteOffset, member.byteLength));
    const crossed: Place = [member instanceof Uint8Array ? 'Uint8Array' : 'Uint32Array', end, member.byteLength];
    end += member.byteLength;
    return { crossed };
  });
  return [json, parts];
}

export function putTogether<Value>(json: string, bytes: Uint8Array): Value {
  return JSON.parse(json, (_, member: { crossed?: Place } | null) => {
    if (member?.crossed === undefined) return member;
    const [type, start, length] = member.crossed;
    return new ARRAYS[type](new Uint8Array(bytes.subarray(start, start + length)).buffer);
  });
}
