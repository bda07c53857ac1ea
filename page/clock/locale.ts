// Makes `Intl` and the `toLocale` methods default to one locale and time zone, and not to the machine's.

export const LOCALE = 'en-US';

type Method = (this: unknown, ...args: unknown[]) => unknown;

/** Ours comes last, since the engine answers a locale that it lacks with the machine's. */
function withDefaultLocale(locales: unknown): unknown[] {
  return locales === undefined ? [LOCALE] : [...[locales].flat(), LOCALE];
}

function withDefaultZone(options: unknown): Intl.DateTimeFormatOptions {
  const given = options as Intl.DateTimeFormatOptions | undefined;
  return { ...given, timeZone: given?.timeZone ?? 'UTC' };
}

/** `at` is the place of the locales among the arguments. The options follow them. */
function withDefaults(args: unknown[], at: number, isDate: boolean): unknown[] {
  const before = Array.from({ length: at }, (_, index) => args[index]);
  return [...before, withDefaultLocale(args[at]), isDate ? withDefaultZone(args[at + 1]) : args[at + 1]];
}

function wrap(holder: object, name: string, at: number, isDate = false): void {
  const members = holder as Record<string, Method>;
  members[name] = new Proxy(members[name], {
    apply: (method, self, args) => Reflect.apply(method, self, withDefaults(args, at, isDate)),
    construct: (Class, args, Subclass) => Reflect.construct(Class, withDefaults(args, at, isDate), Subclass),
  });
}

/** Given no date, a format takes the present one. */
function formatVirtualDates({ prototype }: Intl.DateTimeFormatConstructor, now: () => number): void {
  const { formatToParts } = prototype;
  const boundFormatOf = Object.getOwnPropertyDescriptor(prototype, 'format')!.get!;
  prototype.formatToParts = function (date = now()) {
    return formatToParts.call(this, date);
  };
  Object.defineProperty(prototype, 'format', {
    get(this: Intl.DateTimeFormat) {
      const format: Intl.DateTimeFormat['format'] = boundFormatOf.call(this);
      return (date = now()) => format(date);
    },
  });
}

export function installLocale({ Intl, Date, Number, BigInt, String }: typeof globalThis, now: () => number): void {
  formatVirtualDates(Intl.DateTimeFormat, now);
  for (const name of Object.getOwnPropertyNames(Intl)) {
    if ('supportedLocalesOf' in Reflect.get(Intl, name)) wrap(Intl, name, 0, name === 'DateTimeFormat');
  }
  for (const name of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'])
    wrap(Date.prototype, name, 0, true);
  for (const { prototype } of [Number, BigInt]) wrap(prototype, 'toLocaleString', 0);
  for (const name of ['toLocaleLowerCase', 'toLocaleUpperCase']) wrap(String.prototype, name, 0);
  wrap(String.prototype, 'localeCompare', 1);
}
