// A `Date` that follows the page's clock, and whose local time is UTC on every machine.

const FIELDS = ['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes', 'Seconds', 'Milliseconds'];

const ISO_DATE = /^([+-]\d{6}|\d{4})(-\d\d){0,2}$/;
const ISO_LOCAL_TIME = /\dT[\d:.]+$/;
const HAS_ZONE = /[\d\s](Z|UTC?|GMT|[ECMP][SD]T)\b|:[\d.]+\s*[+-]\d/i;

/** The same date in words that leave the engine no time zone to fill in. */
function inUtc(text: string): string {
  if (ISO_DATE.test(text) || HAS_ZONE.test(text)) return text;
  return ISO_LOCAL_TIME.test(text) ? `${text}Z` : `${text} GMT`;
}

function useUtcAsLocalTime(prototype: Date): void {
  const methods = prototype as unknown as Record<string, unknown>;
  for (const field of FIELDS) {
    for (const verb of ['get', 'set'])
      if (verb + field in methods) methods[verb + field] = methods[`${verb}UTC${field}`];
  }
  const { toUTCString, getUTCFullYear } = prototype;
  const formatted = (...parts: ('date' | 'time')[]) =>
    function (this: Date): string {
      const text = toUTCString.call(this);
      if (text === 'Invalid Date') return text;
      const [weekday, day, month, year, time] = text.split(/,? /);
      const pieces = {
        date: `${weekday} ${month} ${day} ${year}`,
        time: `${time} GMT+0000 (Coordinated Universal Time)`,
      };
      return parts.map((part) => pieces[part]).join(' ');
    };
  Object.assign(prototype, {
    toString: formatted('date', 'time'),
    toDateString: formatted('date'),
    toTimeString: formatted('time'),
    getTimezoneOffset(this: Date): number {
      return Number.isNaN(getUTCFullYear.call(this)) ? NaN : 0;
    },
    getYear(this: Date): number {
      return getUTCFullYear.call(this) - 1900;
    },
  });
}

/** `now` gives milliseconds since 1970. */
export function installDate(global: typeof globalThis, now: () => number): void {
  const Real = global.Date;
  const parseAnywhere = Real.parse;
  const parse = (text: unknown): number => parseAnywhere(inUtc(String(text)));
  const timeOf = (args: unknown[]): unknown => {
    if (args.length === 0) return now();
    if (args.length > 1) return Real.UTC(...(args as [number, number]));
    return typeof args[0] === 'string' ? parse(args[0]) : args[0];
  };
  useUtcAsLocalTime(Real.prototype);
  Object.assign(Real, { now, parse });
  global.Date = Real.prototype.constructor = new Proxy(Real, {
    apply: () => new Real(now()).toString(),
    construct: (_, args, Class) => Reflect.construct(Real, [timeOf(args)], Class),
  });
}
