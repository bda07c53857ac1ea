// Query objects. A query's result is the growth of one of the device's counters between its begin and its end.
import { GL } from '../../../core/formats/enums.ts';
import { instance, nullable, uint } from '../../bindings/idl.ts';
import { command, creator, evenWhenLost, getter, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, invalidEnum, invalidOperation } from '../../context/errors.ts';
import { pipelineStatistics, STATISTICS_TARGETS } from '../../extensions/pipeline-statistics.ts';
import { checkUsable, isDeletable, isLive } from '../../objects/object.ts';
import { WebGLQuery } from '../../objects/query.ts';

const queryObject = instance(WebGLQuery);

function isOcclusion(target: number): boolean {
  return target === GL.ANY_SAMPLES_PASSED || target === GL.ANY_SAMPLES_PASSED_CONSERVATIVE;
}

/** The two occlusion targets cannot be active together. */
function slotOf(target: number): number {
  return isOcclusion(target) ? GL.ANY_SAMPLES_PASSED : target;
}

/** Returns the function that reads the target's running total. */
export function counterOf(context: Context, target: number): () => number {
  if (isOcclusion(target)) return () => context.device.statistics().samplesPassed;
  if (target === GL.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN) return () => context.primitivesCaptured;
  const counter = context.extensions.has(pipelineStatistics.name) ? STATISTICS_TARGETS.get(target) : undefined;
  if (counter === undefined) throw invalidEnum('query target', target);
  return () => context.device.statistics()[counter];
}

function activeQuery(context: Context, target: number): WebGLQuery | null {
  counterOf(context, target);
  const query = context.activeQueries.get(slotOf(target));
  return query?.target === target ? query : null;
}

function isActive(context: Context, query: WebGLQuery): boolean {
  return context.activeQueries.get(slotOf(query.target)) === query;
}

function beginQuery(context: Context, target: number, query: WebGLQuery): void {
  checkUsable(context.owner, query);
  const counter = counterOf(context, target);
  if (context.activeQueries.has(slotOf(target))) throw invalidOperation('a query of that kind is already active');
  if (query.target !== 0 && query.target !== target) throw invalidOperation('the query has another target');
  query.start = counter();
  query.target = target;
  query.result = { available: false, value: 0 };
  context.activeQueries.set(slotOf(target), query);
  if (isOcclusion(target)) context.device.beginCounting();
}

function deactivate(context: Context, { target }: WebGLQuery): void {
  context.activeQueries.delete(slotOf(target));
  if (isOcclusion(target)) context.device.endCounting();
}

function endQuery(context: Context, target: number): void {
  const query = activeQuery(context, target);
  if (query === null) throw invalidOperation('no query is active for the target');
  deactivate(context, query);
  const count = counterOf(context, target)() - query.start;
  const { result } = query;
  const deliver = (): unknown =>
    Object.assign(result, { available: true, value: isOcclusion(target) ? Math.min(count, 1) : count });
  if (STATISTICS_TARGETS.has(target)) deliver();
  else context.defer(deliver);
}

export const queries: Module = {
  webgl2: {
    calls: {
      createQuery: creator((context) => new WebGLQuery(context.owner)),
      deleteQuery: command([nullable(queryObject)], (context, query) => {
        if (!isDeletable(context.owner, query)) return;
        if (isActive(context, query)) deactivate(context, query);
        query.markDeleted(context.device);
      }),
      isQuery: getter([nullable(queryObject)], ({ owner }, query) => isLive(owner, query) && query.target !== 0, false),
      beginQuery: command([uint, queryObject], beginQuery),
      endQuery: command([uint], endQuery),
      getQuery: getter([uint, uint], (context, target, name) => {
        checkEnum('query parameter', name, [GL.CURRENT_QUERY]);
        return activeQuery(context, target);
      }),
      getQueryParameter: evenWhenLost(
        getter([queryObject, uint], (context, query, name) => {
          // Code that polls for a result must not wait for ever on a lost context.
          if (context.lost) return name === GL.QUERY_RESULT_AVAILABLE ? true : null;
          checkUsable(context.owner, query);
          if (query.target === 0 || isActive(context, query)) throw invalidOperation('the query has not ended');
          checkEnum('query parameter', name, [GL.QUERY_RESULT, GL.QUERY_RESULT_AVAILABLE]);
          return name === GL.QUERY_RESULT ? query.result.value : query.result.available;
        }),
      ),
    },
  },
};
