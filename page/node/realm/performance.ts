// `performance`, with the marks and measures of User Timing. The clock adds `now` and `timeOrigin`.
import type { Realm } from './realm.ts';

type Entry = Pick<PerformanceMark, 'name' | 'entryType' | 'startTime' | 'duration' | 'detail'>;

export function installPerformance(realm: Realm): void {
  const { loop } = realm.environment;
  let entries: Entry[] = [];

  function timeOf(mark: string | number): number {
    if (typeof mark === 'number') return mark;
    const entry = entries.findLast(({ name, entryType }) => name === mark && entryType === 'mark');
    if (entry === undefined) throw realm.error('SyntaxError', `The mark "${mark}" does not exist.`);
    return entry.startTime;
  }

  const add = (entry: Entry): Entry => (entries.push(entry), entry);
  const matches = (entry: Entry, type?: string, name?: string): boolean =>
    entry.entryType === (type ?? entry.entryType) && entry.name === (name ?? entry.name);
  const find = (type?: string, name?: string): Entry[] =>
    realm.builtIns.Array.from(entries.filter((entry) => matches(entry, type, name)));
  const clear = (type: string) => (name?: string) =>
    void (entries = entries.filter((entry) => !matches(entry, type, name)));

  const performance = Object.assign(new realm.EventTarget(), {
    mark: (name: string, { startTime = loop.now, detail = null }: PerformanceMarkOptions = {}) =>
      add({ name, entryType: 'mark', startTime, duration: 0, detail }),
    measure(name: string, from?: string | PerformanceMeasureOptions, to?: string): Entry {
      const { start, end = to, duration, detail = null } = typeof from === 'object' ? from : { start: from };
      const isOpenEnded = start !== undefined && duration !== undefined;
      const endTime = end !== undefined ? timeOf(end) : isOpenEnded ? timeOf(start) + duration : loop.now;
      const startTime = start !== undefined ? timeOf(start) : endTime - (duration ?? endTime);
      return add({ name, entryType: 'measure', startTime, duration: endTime - startTime, detail });
    },
    getEntries: () => find(),
    getEntriesByType: (type: string) => find(type),
    getEntriesByName: (name: string, type?: string) => find(type, name),
    clearMarks: clear('mark'),
    clearMeasures: clear('measure'),
  });
  realm.define({ performance });
}
