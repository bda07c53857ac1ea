// Vertex array objects.
import { GL } from '../../../core/formats/enums.ts';
import { instance, nullable } from '../../bindings/idl.ts';
import { command, creator, getter, type Module } from '../../bindings/module.ts';
import { checkUsable, isDeletable, isLive } from '../../objects/object.ts';
import { WebGLVertexArrayObject } from '../../objects/vertex-array.ts';

const arrayOrNull = nullable(instance(WebGLVertexArrayObject));

export const vertexArrays: Module = {
  webgl2: {
    calls: {
      createVertexArray: creator((context) => new WebGLVertexArrayObject(context.owner, context.currentAttributes)),
      deleteVertexArray: command([arrayOrNull], (context, array) => {
        if (!isDeletable(context.owner, array)) return;
        if (context.vertexArray === array) context.vertexArray = context.defaultVertexArray;
        array.markDeleted(context.device);
      }),
      isVertexArray: getter([arrayOrNull], ({ owner }, array) => isLive(owner, array) && array.everBound, false),
      bindVertexArray: command([arrayOrNull], (context, array) => {
        checkUsable(context.owner, array);
        context.vertexArray = array ?? context.defaultVertexArray;
        context.vertexArray.everBound = true;
        // The last draw's description must not keep the old array's buffers alive.
        context.draw.attributes = context.vertexArray.attributes;
      }),
    },
    parameters: {
      [GL.VERTEX_ARRAY_BINDING]: ({ vertexArray, defaultVertexArray }) =>
        vertexArray === defaultVertexArray ? null : vertexArray,
    },
  },
};
