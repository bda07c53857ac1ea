// A shader's source with line numbers. It marks the lines that ran, and shows beside each what it last did.
import type { ShaderEvent } from '../../../rasterizer/trace.ts';
import { linesOf } from '../../../support/glsl-rewrite/lines.ts';
import { box, element, span } from '../../../support/html/dom.ts';
import { eventText } from '../../debug/wording.ts';
import { reveal } from '../widgets/widgets.ts';

/** In CSS pixels: the room that is kept around the current line. */
const CONTEXT = 50;

export class SourceView {
  readonly element = element('div', { id: 'source', className: 'scroll', tabIndex: 0, ariaLabel: 'Source' });
  private source: string | undefined;
  private lines: HTMLElement[] = [];
  private marked: HTMLElement[] = [];

  constructor(onPick: (line: number) => void) {
    this.element.onclick = ({ target }) => {
      const line = this.lines.indexOf((target as Element).closest('.line')!);
      if (line >= 0 && getSelection()?.isCollapsed !== false) onPick(line + 1);
    };
  }

  show(source: string, events: readonly ShaderEvent[], at: number): void {
    if (source !== this.source) {
      this.source = source;
      this.lines = linesOf(source).map((text, index) =>
        box('line', span('number', `${index + 1}`), element('code', {}, text), span('result')),
      );
      this.element.replaceChildren(box('listing'));
      for (const line of this.lines) this.element.firstChild!.appendChild(line);
    }
    for (const line of this.marked) Object.assign(line, { className: 'line' }).lastChild!.textContent = '';
    const latest = new Map(events.slice(0, at + 1).map((event) => [event.line, event]));
    const amiss = new Set(
      events.filter((event) => event.isNonFinite === true || event.undefined !== undefined).map(({ line }) => line),
    );
    this.marked = [...new Set(events.map(({ line }) => line))].map((number) => {
      const [line, event] = [this.lines[number - 1], latest.get(number)];
      line.className = ['line ran', amiss.has(number) && 'amiss', number === events[at].line && 'current']
        .filter(Boolean)
        .join(' ');
      line.lastChild!.textContent = event === undefined ? '' : eventText(event);
      return line;
    });
    reveal(this.element, this.lines[events[at]?.line - 1], CONTEXT);
  }
}
