// Sync objects. Making one finishes the queued work, so nothing ever has to wait for it.
import { GL } from '../../../core/formats/enums.ts';
import { instance, int64, nullable, uint } from '../../bindings/idl.ts';
import { command, getter, type Module } from '../../bindings/module.ts';
import type { Context } from '../../context/context.ts';
import { checkEnum, invalidEnum, invalidOperation, invalidValue } from '../../context/errors.ts';
import { checkUsable, isDeletable, isLive } from '../../objects/object.ts';
import { WebGLSync } from '../../objects/sync.ts';

const syncObject = instance(WebGLSync);

const PARAMETERS: Record<number, ((sync: WebGLSync) => number) | undefined> = {
  [GL.OBJECT_TYPE]: () => GL.SYNC_FENCE,
  [GL.SYNC_STATUS]: (sync) => (sync.signaled ? GL.SIGNALED : GL.UNSIGNALED),
  [GL.SYNC_CONDITION]: () => GL.SYNC_GPU_COMMANDS_COMPLETE,
  [GL.SYNC_FLAGS]: () => 0,
};

function fenceSync(context: Context, condition: number, flags: number): WebGLSync {
  checkEnum('condition', condition, [GL.SYNC_GPU_COMMANDS_COMPLETE]);
  if (flags !== 0) throw invalidValue('the flags must be 0');
  context.device.finish();
  const sync = new WebGLSync(context.owner);
  context.defer(() => (sync.signaled = true));
  return sync;
}

function clientWaitSync(context: Context, sync: WebGLSync, flags: number, timeout: number): number {
  checkUsable(context.owner, sync);
  if ((flags & ~GL.SYNC_FLUSH_COMMANDS_BIT) !== 0) throw invalidValue('the only flag is SYNC_FLUSH_COMMANDS_BIT');
  if (timeout !== 0) throw invalidOperation('the timeout is above MAX_CLIENT_WAIT_TIMEOUT_WEBGL, which is 0');
  return sync.signaled ? GL.ALREADY_SIGNALED : GL.TIMEOUT_EXPIRED;
}

export const syncs: Module = {
  webgl2: {
    calls: {
      fenceSync: getter([uint, uint], fenceSync),
      isSync: getter([nullable(syncObject)], ({ owner }, sync) => isLive(owner, sync), false),
      deleteSync: command([nullable(syncObject)], (context, sync) => {
        if (isDeletable(context.owner, sync)) sync.markDeleted(context.device);
      }),
      clientWaitSync: getter([syncObject, uint, int64], clientWaitSync, GL.WAIT_FAILED),
      waitSync: command([syncObject, uint, int64], (context, sync, flags, timeout) => {
        checkUsable(context.owner, sync);
        if (flags !== 0) throw invalidValue('the flags must be 0');
        if (timeout !== GL.TIMEOUT_IGNORED) throw invalidValue('the timeout must be TIMEOUT_IGNORED');
      }),
      getSyncParameter: getter([syncObject, uint], (context, sync, name) => {
        checkUsable(context.owner, sync);
        const read = PARAMETERS[name];
        if (!read) throw invalidEnum('sync parameter', name);
        return read(sync);
      }),
    },
  },
};
