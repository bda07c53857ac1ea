// Builds pages that need no other file, and in which text stays text.
import { hash } from 'node:crypto';
import { PAGE_START } from './own-page.ts';
import { pageScript } from './page-script.ts';

export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | undefined | Content[];

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join('');
  return String(content ?? '').replace(/[&<>"']/g, (character) => ESCAPES[character]);
}

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** A template tag that escapes every value but other markup. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...values.map(sourceOf)));
}

/**
 * `script` is a module, in TypeScript or compiled. The page may run that one script, and fetch nothing.
 * `allowed` adds to the sources of scripts in its content security policy.
 */
export async function page(title: string, style: string, body: Markup, script: URL, allowed = ''): Promise<string> {
  const code = await pageScript(script);
  const digest = hash('sha256', code, 'base64');
  return markup`${new Markup(PAGE_START)}${digest}' ${allowed}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Markup(style)}</style>
<body>${body}<script>${new Markup(code)}</script></body>
</html>
`.source;
}
