// What neighbouring triangles say of a sample that is in doubt for each of them (section 3.6.1). An edge that two share
// gives its samples to one or the other. So if all the edges near a sample are shared, no movement of the corners changes
// how often the triangles cover it, counting those that have turned over as negative.
import type { Candidate } from './candidates.ts';
import type { Corner } from './polygon.ts';

/** More are left without a limit. */
const MOST_PATCHES = 30;

/** Each edge's share is exactly the opposite of its reverse's, whatever the rounding. */
export function windingAt(corners: Corner[], x: number, y: number): number {
  return corners.reduce((sum, from, at) => {
    const to = corners[(at + 1) % corners.length];
    const rises = Number(to.y > y) - Number(from.y > y);
    return sum + (rises * ((from.x - x) * (to.y - y) - (from.y - y) * (to.x - x)) > 0 ? rises : 0);
  }, 0);
}

/** Gives the candidates of one sample their patches. `drawn` has the windings that are not culled. */
export function findPatches(candidates: Candidate[], drawn: number[]): void {
  const edged = candidates.filter(({ nearEdges }) => nearEdges !== undefined);
  if (edged.length < 2) return;
  /** For each edge, whichever way it runs: who has it, and how many more run one way than the other. */
  const edges = new Map<string, { owners: Candidate[]; surplus: number }>();
  const edgesOf = new Map(
    edged.map((candidate) => [
      candidate,
      candidate.nearEdges!.map(([from, to]) => {
        const key = from < to ? `${from} ${to}` : `${to} ${from}`;
        const edge = edges.get(key) ?? edges.set(key, { owners: [], surplus: 0 }).get(key)!;
        edge.owners.push(candidate);
        edge.surplus += Number(from < to) - Number(from > to);
        return edge;
      }),
    ]),
  );
  const left = new Set(edged);
  let count = 0;
  for (const first of left) {
    const members = new Set([first]);
    for (const member of members)
      for (const { owners } of edgesOf.get(member)!) for (const owner of owners) members.add(owner);
    for (const member of members) left.delete(member);
    const all = edged.filter((candidate) => members.has(candidate));
    const winding = all.reduce((sum, member) => sum + member.winding!, 0);
    const isClosed = all.every((member) => edgesOf.get(member)!.every(({ surplus }) => surplus === 0));
    if (!isClosed || !drawn.includes(Math.sign(winding)) || count === MOST_PATCHES) continue;
    const { isFront } = first.primitive;
    const isOnce =
      Math.abs(winding) === 1 && isFront !== undefined && all.every(({ primitive }) => primitive.isFront === isFront);
    const patch = { bit: 1 << count++, last: all.at(-1)!, isOnce };
    for (const member of all) member.patch = patch;
  }
}
