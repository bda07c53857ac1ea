// Asks the worker for what one view state shows, and fills the panels as the answers come.
import type { Pixel } from '../../rasterizer/trace.ts';
import { messageOf } from '../../support/messages.ts';
import type { ShaderRun } from '../debug/run.ts';
import type { History, PixelEvent } from '../history/history.ts';
import type { Where } from '../replay/survey.ts';
import type { Ask } from './client.ts';
import { eventsOfStep, type HistoryPanel, listedNumber, winnerOf } from './panels/history-panel.ts';
import type { PicturePanel } from './panels/picture-panel.ts';
import { STAGE_FILTERS, type StageContents, type StagesPanel } from './panels/stages-panel.ts';
import type { StepsPanel } from './panels/steps-panel.ts';
import type { ViewState } from './view-state.ts';
import type { DrawDetails, PrimitivePage, StepSummary } from './worker/engine.ts';

const NO_PIXEL =
  'Click a pixel of the picture, or press an arrow key, to see every primitive that came to it and what became of each.';

export interface Panels {
  steps: StepsPanel;
  picture: PicturePanel;
  stages: StagesPanel;
  history: HistoryPanel;
}

/** The index of the step that the state names, or -1. */
export const namedStep = (steps: StepSummary[], { draw, call }: ViewState): number =>
  steps.findIndex((step) => (draw === null ? step.call === call : step.draw === draw));

/** The index of the step after which the picture is shown. */
function pictureStep(steps: StepSummary[], state: ViewState): number {
  const last = steps.findLastIndex(({ framebuffer }) => framebuffer === 0);
  return [steps.findIndex(({ call }) => call === state.upto), namedStep(steps, state), last, steps.length - 1].find(
    (at) => at >= 0,
  )!;
}

/** The image that a step's picture is of. */
function whereOf({ framebuffer, targets, parts }: StepSummary, buffer: number): Where {
  const colors =
    parts
      .at(0)
      ?.target.colors.slice(0, buffer)
      .filter((format) => format !== null).length ?? buffer;
  return framebuffer === 0 || targets.length === 0 ? { framebuffer } : (targets.at(colors) ?? targets[0]);
}

export class Visit {
  /** It gives up as soon as `isCurrent` no longer holds. */
  constructor(
    private readonly ask: Ask,
    private readonly panels: Panels,
    private readonly steps: StepSummary[],
    private readonly state: ViewState,
    private readonly isCurrent: () => boolean,
  ) {}

  async run(): Promise<void> {
    const { ask, panels, steps, state } = this;
    const { changes, pixel, image, layer, texel } = state;
    const upto = pictureStep(steps, state);
    const where = whereOf(steps[upto], state.buffer);
    const history = await this.historyAt(pixel, where);
    const winner = typeof history === 'string' ? undefined : winnerOf(history, steps[upto].call);
    const followed = steps.findIndex(({ call }) => call === winner?.call);
    const index = [namedStep(steps, state), followed, upto].find((at) => at >= 0)!;
    const step = steps[index];
    const part = namedStep(steps, state) < 0 && winner?.type === 'primitive' ? winner.part : state.part;
    const here = { ...state, part: part < step.parts.length ? part : 0 };
    panels.steps.show(steps, index, changes);
    if (image === null) panels.history.show(history, step, steps[upto]);
    if (!this.isCurrent()) return;

    // These two views are of one draw, and any other is of the picture.
    const shownIndex = state.view === 'draw' || state.view === 'variable' ? index : upto;
    const shown = await ask('picture', [shownIndex, changes]);
    const details = await ask('details', [index, changes]);
    const page = await this.primitives(here, index, history);
    const texture = image === null ? null : await ask('image', [image, layer], [index, changes]).catch(messageOf);
    const values = await this.values(shownIndex);
    const selected = state.stage === 'shaders' ? null : (page?.selected ?? null);
    panels.picture.show(here, steps[shownIndex], {
      shown,
      values,
      texture,
      outlines: details.outlines.at(here.part),
      selected,
    });
    if (image !== null)
      panels.history.show(await this.historyAt(texel, { image, layer, before: step.call }), step, step);
    if (!this.isCurrent()) return;

    const trail = state.stage === 'trail' && pixel !== null && typeof history !== 'string';
    const contents: StageContents = {
      inputs: details.inputs.at(here.part),
      page,
      run: state.stage === 'shaders' ? await this.shaderRun(here, index, page).catch(messageOf) : null,
      thumbnails: state.stage === 'textures' ? await this.thumbnails(details, here.part, index) : [],
      trail: trail
        ? await ask('trail', [pixel, { ...where, before: steps[upto].call + 1 }, changes]).catch(messageOf)
        : null,
    };
    panels.stages.stateBar.upto = upto === index ? null : steps[upto].call;
    panels.stages.show(here, step, contents);
  }

  private async historyAt(pixel: Pixel | null, where: Where): Promise<History | string> {
    const slot = where.before === undefined ? 'of the picture' : 'of a texture';
    return pixel === null
      ? NO_PIXEL
      : this.ask('history', [pixel, where, this.state.changes], undefined, slot).catch(messageOf);
  }

  private async values(index: number): Promise<Parameters<PicturePanel['show']>[2]['values']> {
    const { view, variable: name, line, changes } = this.state;
    if (view === 'nans') return this.ask('values', [index, null, changes]);
    if (view !== 'variable') return null;
    if (name === null || line === null) return 'Choose a variable under Shaders, with the button beside its value.';
    return this.ask('values', [index, { name, line }, changes]).catch(messageOf);
  }

  private async primitives(here: ViewState, index: number, history: History | string): Promise<PrimitivePage | null> {
    const filter = STAGE_FILTERS[here.stage];
    const step = this.steps[index];
    if (filter === undefined || step.parts.length === 0) return null;
    const events: PixelEvent[] = typeof history === 'string' ? [] : eventsOfStep(history, step.call);
    const hints = events.flatMap((event) =>
      event.type === 'primitive' && event.part === here.part ? listedNumber(history as History, event) : [],
    );
    return this.ask('primitives', [here.part, filter, here.primitive, hints], [index, here.changes]);
  }

  /** A message where there is no run. */
  private async shaderRun(
    here: ViewState,
    index: number,
    page: PrimitivePage | null,
  ): Promise<ShaderRun | string | null> {
    const { shader, vertex, pixel, part, changes } = here;
    const selected = page?.selected;
    if (!selected) return null;
    if (shader === 'vertex')
      return this.ask('vertexRun', [index, vertex ?? selected.vertices[0].index, selected.instance, changes]);
    if (pixel === null) return 'Click a pixel of the picture to step through this shader there.';
    const choice =
      here.primitive === null ? { part } : { part, primitive: selected.primitive, instance: selected.instance };
    return (
      (await this.ask('fragmentRun', [index, pixel, choice, changes])) ??
      `This draw has no fragment at ${pixel.join()}.`
    );
  }

  private thumbnails({ inputs }: DrawDetails, part: number, index: number): Promise<StageContents['thumbnails']> {
    const numbers = (inputs.at(part)?.textures ?? []).map(
      ({ levels }) => (levels.findLast(([{ width }]) => width >= 128) ?? levels.at(0))?.[0].number ?? null,
    );
    return this.ask('thumbnails', [numbers], [index, this.state.changes]);
  }
}
