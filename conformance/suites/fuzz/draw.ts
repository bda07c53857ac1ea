// Draws a plan. Nothing here is random.

import { setAttribute } from '../kit/attributes.ts';
import { submit } from '../kit/draw-call.ts';
import { LOCATIONS, useProgram, type GL } from '../kit/program.ts';
import { queryResults, withQuery } from '../kit/query.ts';
import { clear, withState } from '../kit/state.ts';
import { bindNoise } from '../kit/texture.ts';
import type { Draw, Plan } from './plan.ts';
import { shaderSources } from './shaders.ts';

export async function drawPlan(gl: GL, plan: Plan): Promise<void> {
  const queries: WebGLQuery[] = [];
  for (const step of plan.steps) {
    if ('clear' in step) clear(gl, step.clear, step.state);
    else if (step.query === undefined) draw(gl, step);
    else queries.push(withQuery(gl, step.query, () => draw(gl, step)));
  }
  if (queries.length > 0) await queryResults(gl, queries);
}

function draw(gl: GL, { call, shaders, attributes, matrix, tintScale, texture, state }: Draw): void {
  const program = useProgram(gl, ...shaderSources(shaders));
  gl.uniform1f(gl.getUniformLocation(program, 'tintScale'), tintScale);
  if (matrix !== undefined) gl.uniformMatrix4fv(gl.getUniformLocation(program, 'matrix'), false, matrix);
  if (texture !== undefined) bindNoise(gl, texture);
  for (const [name, attribute] of Object.entries(attributes))
    setAttribute(gl, LOCATIONS[name as keyof typeof attributes], attribute);
  withState(gl, state, () => submit(gl, call));
}
