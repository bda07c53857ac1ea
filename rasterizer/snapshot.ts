// The way to follow a page's context and to save its state, for frame capture. The package does not export it.
export { ContextFollower, type Segment } from './webgl/snapshot/follower.ts';
export type { LoggedCall } from './webgl/snapshot/logged-call.ts';
export { Provenance } from './webgl/snapshot/provenance.ts';
