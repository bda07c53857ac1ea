// Gives a colour output to a fragment shader that has none, such as that of a depth-only pass. Counting needs one.
import { findDeclarations, findMain } from '../../support/glsl-rewrite/declarations.ts';
import { isEs300 } from '../../support/glsl-rewrite/es300.ts';
import { applyEdits, mentions, spell, tokenize } from '../../support/glsl-rewrite/tokens.ts';

/** Returns the source itself if there is nothing to add. */
export function withOutput(fragmentSource: string): string {
  const tokens = tokenize(fragmentSource);
  // In parentheses, `out` qualifies a parameter.
  const outputs = tokens.filter(({ text, depth }) => text === 'out' && depth === 0);
  const depthOutputs = findDeclarations(tokens, 'out').filter(({ variables }) =>
    variables.every(({ name }) => name === 'gl_FragDepth'),
  );
  const hasOutput = mentions(tokens, 'gl_FragColor', 'gl_FragData') || outputs.length > depthOutputs.length;
  const edits = (hasOutput ? [] : findMain(tokens)).flatMap(({ start, body }) =>
    isEs300(tokens)
      ? [
          { start, text: 'out highp vec4 exact_color; void' },
          { start: body, text: '{ exact_color = vec4(0);' },
        ]
      : [{ start: body, text: '{ gl_FragColor = vec4(0.0);' }],
  );
  return edits.length === 0 ? fragmentSource : spell(applyEdits(tokens, edits));
}
