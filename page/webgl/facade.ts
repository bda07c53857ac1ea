// The `gl` that a page holds. Pages patch, wrap and enumerate it, so each realm has its own two classes, with all
// constants and methods on their prototypes. A method passes its call on to the rasterizer's context.
import { CALL_LOG, CLASSES, expectManyProperties, kindOfCall } from '../../rasterizer/hosted.ts';
import { SHOWN, shownBy } from '../shown.ts';
import type { WebGLSurface } from './surface.ts';
import { type BuiltIns, interfaceFor, RealmValues } from './values.ts';

/** What the classes need of a window or a worker, in Node or in a browser. */
export interface FacadeRealm {
  readonly builtIns: BuiltIns;
  /** Makes a call of `texImage2D` or one of its kin, whose source is always the last argument. */
  upload(surface: WebGLSurface, method: string, args: unknown[]): void;
}

type Method = (...args: unknown[]) => unknown;
type Methods = Record<string, Method>;

/** What stands behind a context or an extension object. */
interface Binding {
  readonly surface: WebGLSurface;
  /** The canvas, as the page knows it. */
  readonly owner: object;
  /** The inner context or extension. */
  readonly target: Methods;
  /** The page's object for each inner extension. */
  readonly extensions: WeakMap<object, object>;
}

class Facade {
  readonly #binding: Binding;

  constructor(binding: Binding) {
    this.#binding = binding;
  }

  static bindingOf(value: unknown): Binding {
    if (typeof value === 'object' && value !== null && #binding in value) return value.#binding;
    throw new TypeError('Illegal invocation');
  }
}

const { bindingOf } = Facade;

const READS = /^(readPixels|copyTex|blitFramebuffer)/;
const UPLOADS = /^tex(Sub)?Image/;

/** A page sets the size of its canvas, and the drawing buffer must follow that. */
const isOffered = (extension: unknown): boolean => !/^STACKGL_resize/i.test(String(extension));

type Call = (binding: Binding, args: unknown[]) => unknown;

export class WebGLFacades {
  readonly #realm: FacadeRealm;
  readonly #values: RealmValues;
  readonly #classes: Record<1 | 2, new () => object>;

  constructor(realm: FacadeRealm) {
    this.#realm = realm;
    this.#values = new RealmValues(realm.builtIns);
    this.#classes = {
      1: this.#contextClass(CLASSES.WebGLRenderingContext),
      2: this.#contextClass(CLASSES.WebGL2RenderingContext),
    };
  }

  /** WebGL's classes, but for the event's, by their global names. */
  get classes(): Record<string, new () => object> {
    const { 1: WebGLRenderingContext, 2: WebGL2RenderingContext } = this.#classes;
    return { ...this.#values.classes, WebGLRenderingContext, WebGL2RenderingContext };
  }

  create(version: 1 | 2, surface: WebGLSurface, owner: object): object {
    const target = surface.gl as unknown as Methods;
    const binding: Binding = { surface, owner, target, extensions: new WeakMap() };
    return Reflect.construct(Facade, [binding], this.#classes[version]);
  }

  #contextClass(Inner: new () => object): new () => object {
    const Class = interfaceFor(this.#realm.builtIns, Inner);
    const { prototype } = Class;
    expectManyProperties(Class);
    this.#defineGetter(prototype, 'canvas', ({ owner }) => owner);
    for (const name of ['drawingBufferWidth', 'drawingBufferHeight', 'drawingBufferFormat']) {
      this.#defineGetter(prototype, name, ({ surface, target }) => {
        surface.listener.beforeUse?.();
        return target[name];
      });
    }
    this.#defineGetter(
      prototype,
      'drawingBufferColorSpace',
      ({ target }) => target.drawingBufferColorSpace,
      ({ surface, target }, [value]) =>
        surface.respecify(() => Reflect.set(target, 'drawingBufferColorSpace', `${value as string}`)),
    );
    // Sources are converted before they reach the tap, which therefore need not know.
    this.#defineGetter(
      prototype,
      'unpackColorSpace',
      ({ surface }) => surface.untapped.unpackColorSpace,
      ({ surface }, [value]) => void Reflect.set(surface.untapped, 'unpackColorSpace', value),
    );
    const names = Object.keys(Inner.prototype).filter((name) => !Object.hasOwn(prototype, name));
    this.#copyMembers(Inner.prototype, names, prototype);
    for (const name of Object.keys(Inner)) this.#defineConstant(Class, name, Reflect.get(Inner, name));
    const hidden = {
      [SHOWN]() {
        return shownBy(bindingOf(this).owner);
      },
      get [CALL_LOG]() {
        return Reflect.get(bindingOf(this).surface.untapped, CALL_LOG);
      },
    };
    Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(hidden));
    return Class;
  }

  #copyMembers(source: object, names: string[], prototype: object): void {
    for (const name of names) {
      const value: unknown = Reflect.get(source, name);
      if (typeof value !== 'function') this.#defineConstant(prototype, name, value);
      else Reflect.set(prototype, name, this.#method(name, this.#callFor(name)));
    }
  }

  #defineConstant(holder: object, name: string, value: unknown): void {
    Object.defineProperty(holder, name, { value, enumerable: true });
  }

  #defineGetter(prototype: object, name: string, read: Call, write?: Call): void {
    const [get, set] = [this.#method(name, read), write && this.#method(name, write)];
    Object.defineProperty(prototype, name, { get, set, enumerable: true, configurable: true });
  }

  #method(name: string, call: Call): Method {
    const values = this.#values;
    const { [name]: method }: Methods = {
      [name](this: unknown, ...args: unknown[]) {
        try {
          return values.adopt(call(bindingOf(this), args));
        } catch (error) {
          // The rasterizer's frames would push the page's own line out of the stack.
          if (error instanceof TypeError) Error.captureStackTrace(error, method);
          throw values.adopt(error);
        }
      },
    };
    return Object.setPrototypeOf(method, Object.getPrototypeOf(this.#realm.builtIns.Object));
  }

  #callFor(name: string): Call {
    const passOn: Call = ({ target }, args) => target[name](...args);
    if (UPLOADS.test(name)) return ({ surface }, args) => this.#realm.upload(surface, name, args);
    if (name === 'drawingBufferStorage')
      return (binding, args) => binding.surface.respecify(() => passOn(binding, args));
    if (name === 'getSupportedExtensions') {
      return (binding, args) => (passOn(binding, args) as string[] | null)?.filter(isOffered) ?? null;
    }
    if (name === 'getExtension') {
      return (binding, args) => (isOffered(args[0]) ? this.#extension(binding, passOn(binding, args)) : null);
    }
    const [draws, reads] = [kindOfCall(name) !== 'other', READS.test(name)];
    if (!draws && !reads) return passOn;
    return (binding, args) => {
      if (reads) binding.surface.beforeRead();
      if (draws) binding.surface.beforeDraw();
      return passOn(binding, args);
    };
  }

  #extension(context: Binding, inner: unknown): object | null {
    if (inner === null) return null;
    const target = inner as Methods;
    if (!context.extensions.has(target)) {
      const name: string = Reflect.get(target, Symbol.toStringTag);
      const Class = Object.defineProperty(interfaceFor(this.#realm.builtIns, class {}), 'name', { value: name });
      Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: name, configurable: true });
      this.#copyMembers(target, Object.keys(target), Class.prototype);
      context.extensions.set(target, Reflect.construct(Facade, [{ ...context, target }], Class));
    }
    return context.extensions.get(target)!;
  }
}
