// The declaration `layout(num_views = n) in;` of GL_OVR_multiview2.
import { fail } from '../diagnostics.ts';
import type { Qualifiers } from '../parser/syntax.ts';
import type { Context } from './context.ts';
import { allowQualifiers } from './specifiers.ts';

export function declareViews(context: Context, qualifiers: Qualifiers, line: number): void {
  const { extensions, stage, limits } = context;
  allowQualifiers(qualifiers, ['layout', 'storage'], 'the number of views', line);
  for (const { name, value } of qualifiers.layout ?? []) {
    if (name !== 'num_views' || value === undefined)
      fail(line, name, "the only layout of 'in' alone is 'num_views = n'");
    if (!extensions.has('GL_OVR_multiview2')) fail(line, name, 'needs the extension GL_OVR_multiview2');
    if (stage !== 'vertex') fail(line, name, 'only a vertex shader declares the number of views');
    if (value < 1 || value > limits.maxViews) fail(line, name, `must be from 1 to ${limits.maxViews}`);
    if (value !== (context.views ?? value)) fail(line, name, `was already declared as ${context.views}`);
    context.views = value;
  }
}
