// Workers, and all the ways to send a value from one part of a page to another.
import { URL } from 'node:url';
import type { Realm } from '../realm/realm.ts';
import { installBroadcastChannel } from './broadcast-channel.ts';
import { clone } from './clone.ts';
import { type Transfer, transferListOf } from './endpoint.ts';
import { fireMessage, installMessageEvent } from './message-event.ts';
import { installPorts } from './ports.ts';
import { installWorker } from './worker.ts';

export function installWorkers(realm: Realm): void {
  installMessageEvent(realm);
  installPorts(realm);
  installBroadcastChannel(realm);
  installWorker(realm);
  realm.define({
    structuredClone: (value: unknown, options?: Transfer): unknown =>
      clone(realm, realm, value, transferListOf(realm, options)).data,
  });
  if (realm.isWindow) installWindowMessages(realm);
}

function installWindowMessages(realm: Realm): void {
  const { origin } = realm.environment.site;
  const isForThisPage = (targetOrigin: string): boolean => {
    if (targetOrigin === '*' || targetOrigin === '/') return true;
    if (URL.canParse(targetOrigin)) return new URL(targetOrigin).origin === origin;
    throw realm.error('SyntaxError', `"${targetOrigin}" is not an origin. Give postMessage one, or "*".`);
  };
  realm.define({
    postMessage(value: unknown, to?: string | WindowPostMessageOptions | null, transfer?: Transfer): void {
      const options = typeof to === 'string' ? { targetOrigin: to } : to;
      const arrives = isForThisPage(`${options?.targetOrigin ?? '/'}`);
      const message = clone(realm, realm, value, transferListOf(realm, transfer ?? (options as Transfer)));
      if (!arrives) return;
      realm.queueTask('a message to the window', () =>
        fireMessage(realm.global, message, { origin, source: realm.scope }),
      );
    },
  });
}
