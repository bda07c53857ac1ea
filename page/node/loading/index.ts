// The APIs with which a page loads and reads data.
import type { Realm } from '../realm/realm.ts';
import { installBlobs } from './blob.ts';

export function installLoading(realm: Realm): void {
  installBlobs(realm);
}
