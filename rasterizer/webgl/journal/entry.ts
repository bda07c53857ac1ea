// What a journal keeps of one piece of work.
import type { Program } from '../../compiler/index.ts';
import type { BlitDescription } from '../../core/descriptions/blit.ts';
import type { Attachment, ClearDescription, DrawDescription, Rectangle } from '../../core/descriptions/draw.ts';
import type { Resource } from '../../core/layouts/resources.ts';
import type { Effects } from '../../device/deferral/effects.ts';
import type { ShaderInput } from '../objects/shader.ts';
import type { Contents } from './contents.ts';

export interface DrawDetails {
  readonly kind: 'draw';
  readonly program: Program;
  readonly shaders: readonly ShaderInput[];
  description(): DrawDescription;
  /** Of each of the effects' inputs. Null for one that the frame itself has drawn. */
  readonly contents: readonly (Contents | null)[];
  /** By sampler slot: why its texture is incomplete. */
  readonly incomplete: readonly (string | undefined)[];
}

export type Details =
  | DrawDetails
  | { readonly kind: 'clear'; readonly clear: ClearDescription }
  | { readonly kind: 'blit'; readonly blit: BlitDescription }
  /** It moves `from` in the source to `to`. The source of a mipmap is the level before. */
  | { readonly kind: 'copy' | 'mipmap'; readonly source: Attachment; readonly from: Rectangle; readonly to: Rectangle }
  | { readonly kind: 'upload'; readonly to: Rectangle }
  /** Into a buffer, which later draws may use. */
  | { readonly kind: 'read' };

export type Entry = Details & {
  /** The number of a draw in its frame. For anything else, that of the next draw. */
  readonly draw: number;
  readonly effects: Effects;
  /** The images that it is aimed at, whether or not it writes them all. The colours come first. */
  readonly attachments: readonly Attachment[];
  /** Whether it writes a buffer. Nothing follows where those bytes go, so it is always needed. */
  readonly fillsBuffer: boolean;
};

export type DrawEntry = Extract<Entry, { kind: 'draw' }>;

/** Undefined for a resource that the draw does not read. */
export function contentsIn({ contents, effects }: DrawEntry, resource: Resource): Contents | null | undefined {
  return contents[effects.inputs.indexOf(resource)];
}
