// Occlusion queries. WebGL holds their results back until control has returned to the event loop.

import type { GL } from './program.ts';

export const QUERY_TARGETS = ['ANY_SAMPLES_PASSED', 'ANY_SAMPLES_PASSED_CONSERVATIVE'] as const;
export type QueryTarget = (typeof QUERY_TARGETS)[number];

const MOST_POLLS = 1000;

export function withQuery(gl: GL, target: QueryTarget, action: () => void, query = gl.createQuery()): WebGLQuery {
  gl.beginQuery(gl[target], query);
  action();
  gl.endQuery(gl[target]);
  return query;
}

/** Whether any sample passed, for each query. They must be listed in the order they ended. */
export async function queryResults(gl: GL, queries: WebGLQuery[]): Promise<boolean[]> {
  gl.finish();
  for (let poll = 0; poll < MOST_POLLS; poll++) {
    await new Promise((resolve) => setTimeout(resolve));
    if (Number(gl.getQueryParameter(queries.at(-1)!, gl.QUERY_RESULT_AVAILABLE)) !== 0) {
      return queries.map((query) => Number(gl.getQueryParameter(query, gl.QUERY_RESULT)) !== 0);
    }
  }
  throw new Error(`A query's result was still not available after ${MOST_POLLS} turns of the event loop.`);
}
