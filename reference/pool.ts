// Spreads scenes over several references. A driver spends most of a small scene compiling, on one core.
import type { Reference } from './reference.ts';

/** Opens one reference now, and more, up to `limit`, only when a scene finds them all busy. */
export async function openPool(open: () => Promise<Reference>, limit: number): Promise<Reference> {
  const first = await open();
  const members = [{ reference: first, load: 0 }];
  const openings: Promise<unknown>[] = [];
  return {
    driver: first.driver,
    capabilities: first.capabilities,
    async draw(recording) {
      const member = members.reduce((least, other) => (other.load < least.load ? other : least));
      if (member.load > 0 && openings.length + 1 < limit && members.length > openings.length) {
        // If another does not start, those that did still answer every scene.
        openings.push(
          open().then(
            (reference) => members.push({ reference, load: 0 }),
            () => undefined,
          ),
        );
      }
      member.load++;
      try {
        return await member.reference.draw(recording);
      } finally {
        member.load--;
      }
    },
    async close() {
      await Promise.all(openings);
      await Promise.all(members.map(({ reference }) => reference.close()));
    },
  };
}
