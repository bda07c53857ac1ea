// Implementations under test that are exact-gl with something changed at its methods.
import type { CreateContext } from '../../../scene/scene.ts';

type Method = (...args: unknown[]) => unknown;

/** New arguments for a method, or nothing to leave the call out. */
export type Change = (args: unknown[], gl: WebGL2RenderingContext) => unknown[] | undefined;

/** Under any other name than its own, the checker holds it only to the specification. */
export const changed =
  (createContext: CreateContext, changes: Record<string, Change>, name = 'exact-gl'): CreateContext =>
  (...options) => {
    const gl = createContext(...options) as WebGL2RenderingContext;
    const methods = gl as unknown as Record<string, Method>;
    for (const [method, change] of Object.entries(changes)) {
      const original = methods[method].bind(gl);
      methods[method] = (...given) => {
        const args = change(given, gl);
        return args && original(...args);
      };
    }
    const getParameter = gl.getParameter.bind(gl);
    gl.getParameter = (parameter) => (parameter === gl.RENDERER ? name : getParameter(parameter));
    return gl;
  };

export const editingShaders = (from: string | RegExp, to: string): Record<string, Change> => ({
  shaderSource: ([shader, source]) => [shader, String(source).replace(from, to)],
});
