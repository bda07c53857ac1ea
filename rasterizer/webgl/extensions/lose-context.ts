// WEBGL_lose_context, and restoring a context (WebGL 1.0, section 5.15.3).
import { command, evenWhenLost, type Extension } from '../bindings/module.ts';
import { Context, CONTEXT, WebGLContextEvent, type ContextHandle } from '../context/context.ts';
import { invalidOperation } from '../context/errors.ts';

const NAME = 'WEBGL_lose_context';

/**
 * Puts a new context behind the object that the user holds. Old objects belong to the lost one and so are refused,
 * and the calls of old extension objects do nothing. Only this extension stays enabled.
 */
function restore(lost: Context): void {
  if (lost.handle[CONTEXT] !== lost) return;
  const context = Context.open(lost.settings);
  if (context === null) return;
  const extension = lost.extensions.get(NAME) as ContextHandle;
  context.extensions.set(NAME, extension);
  context.handle = lost.handle;
  for (const holder of [lost.handle, extension]) holder[CONTEXT] = context;
  lost.settings.canvas.dispatchEvent(new WebGLContextEvent('webglcontextrestored', { cancelable: true }));
}

export const loseContext: Extension = {
  name: NAME,
  versions: [1, 2],
  calls: {
    loseContext: evenWhenLost(
      command([], (context) => {
        if (context.lost) throw invalidOperation('the context is already lost');
        context.settings.host.defer(context.lose('loseContext() was called'));
      }),
    ),
    restoreContext: evenWhenLost(
      command([], (context) => {
        if (!context.restorable) {
          throw invalidOperation('only a context whose webglcontextlost event was cancelled can be restored');
        }
        context.settings.host.defer(() => restore(context));
      }),
    ),
  },
};
