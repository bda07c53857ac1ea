// `exact-gl doctor`: tries each part that the other commands need.
import { createRequire } from 'node:module';
import { DIALECTS, useProgram } from '../../conformance/suites/kit/program.ts';
import { describeRules, type ReferenceName, type Setup, withSession } from '../../conformance/validate/session.ts';
import { validate } from '../../conformance/validate/validate.ts';
import createContext from '../../rasterizer/index.ts';
import { ReferenceUnavailable } from '../../reference/reference.ts';
import { render } from '../../scene/render.ts';
import { defineScene } from '../../scene/scene.ts';
import { installCommand, missingPackages } from '../../scripts/system-packages.mjs';
import { BrowserUnavailable, startChromium } from '../../support/browser/chromium.ts';
import { addCommand } from '../../support/command-line/installation.ts';
import { inWorkingFolder } from '../../support/command-line/launcher.ts';
import { type Outcome, Status } from '../outcome.ts';

interface Check {
  name: string;
  ok: boolean;
  detail: string;
  /** The command that mends it. */
  fix?: string;
}

/** A white triangle over the left half of a row of two pixels. */
const PROBE = defineScene({
  name: 'doctor',
  size: [2, 1],
  draw(gl) {
    const { header } = DIALECTS[300];
    const corners = 'vec2[](vec2(-1, -1), vec2(0, -1), vec2(-1, 7))';
    useProgram(
      gl,
      `${header}void main() { gl_Position = vec4(${corners}[gl_VertexID], 0, 1); }`,
      `${header}out vec4 color;\nvoid main() { color = vec4(1); }`,
    );
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  },
});
const PROBE_PIXELS = Uint8Array.of(255, 255, 255, 255, 0, 0, 0, 0);

async function checkRasterizer(): Promise<Check> {
  const name = 'rasterizer';
  try {
    const { color, driver } = await render(PROBE, createContext);
    const ok = Buffer.compare(color, PROBE_PIXELS) === 0;
    return {
      name,
      ok,
      detail: `${driver} draws a triangle ${ok ? 'correctly' : 'wrongly'} on Node ${process.version}`,
    };
  } catch (error) {
    return { name, ok: false, detail: `${(error as Error).message} (Node ${process.version})` };
  }
}

/** Only `--browser` and URLs need it, so it is no check that can fail. */
async function findBrowser(): Promise<Omit<Check, 'name'>> {
  try {
    const browser = await startChromium();
    const detail = `Chromium ${browser.version()} starts, for --browser chromium and for URLs`;
    await browser.close();
    return { ok: true, detail };
  } catch (error) {
    if (!(error instanceof BrowserUnavailable)) throw error;
    return { ok: false, detail: `Only --browser chromium and URLs need one. ${error.message}` };
  }
}

function fixFor({ missing }: ReferenceUnavailable): string | undefined {
  if (missing === 'browser') return undefined;
  const toBuild = missing === 'package';
  const version = createRequire(import.meta.url)('exact-gl/package.json').optionalDependencies.gl;
  const steps = [installCommand(missingPackages({ toBuild }))];
  if (toBuild) steps.push(inWorkingFolder(addCommand('gl', version, 'native')));
  return steps.filter((step) => step !== undefined).join(' && ') || undefined;
}

async function checkReference(name: ReferenceName, canDraw: boolean): Promise<{ setup?: Setup; checks: Check[] }> {
  // Probing and validating both draw with the rasterizer.
  if (!canDraw) return { checks: [] };
  try {
    return await withSession({ reference: name }, async ({ reference, setup, options }) => {
      const { verdict, reason } = (await validate(PROBE, reference, options)).comparison;
      const checks = [
        { name, ok: true, detail: setup.driver },
        { name: 'validator', ok: verdict === 'exact', detail: reason ?? 'both sides draw that triangle alike' },
      ];
      return { setup, checks };
    });
  } catch (error) {
    if (!(error instanceof ReferenceUnavailable)) throw error;
    return { checks: [{ name, ok: false, detail: error.message, fix: fixFor(error) }] };
  }
}

export async function run({ reference }: { reference: ReferenceName }): Promise<Outcome> {
  const rasterizer = await checkRasterizer();
  const { setup, checks: referenceChecks } = await checkReference(reference, rasterizer.ok);
  const checks = [rasterizer, ...referenceChecks];
  const ok = checks.every((check) => check.ok);
  const lines = checks.flatMap((check) => [
    `${check.ok ? 'ok  ' : 'FAIL'} ${check.name}: ${check.detail}`,
    ...(check.fix === undefined ? [] : [`     To fix it, run: ${check.fix}`]),
  ]);
  const browser = await findBrowser();
  lines.push(`${browser.ok ? 'ok  ' : 'none'} browser: ${browser.detail}`);
  if (setup !== undefined) lines.push(`\nRules of the reference:\n  ${describeRules(setup.referenceRules, '\n  ')}`);
  else if (rasterizer.ok) lines.push(`\nDrawing, render and record work without ${reference}.`);
  const json = { ok, driver: setup?.driver ?? null, referenceRules: setup?.referenceRules ?? null, checks, browser };
  return { status: ok ? Status.passed : Status.broken, json, text: lines.join('\n') };
}
