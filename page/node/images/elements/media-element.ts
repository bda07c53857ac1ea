// <video> and <audio>, as in a browser that has no codec: every source fails (HTML, "Loading the media resource").
import type { WindowRealm } from '../../document/window-realm.ts';
import { defineMembers } from '../../realm/expose.ts';

const NETWORK = { empty: 0, noSource: 3 };
const ERROR_CODES = { MEDIA_ERR_ABORTED: 1, MEDIA_ERR_NETWORK: 2, MEDIA_ERR_DECODE: 3, MEDIA_ERR_SRC_NOT_SUPPORTED: 4 };
const NO_PLAYBACK = 'exact-gl plays no video or sound.';

class MediaError {
  get code(): number {
    return ERROR_CODES.MEDIA_ERR_SRC_NOT_SUPPORTED;
  }

  get message(): string {
    return NO_PLAYBACK;
  }
}
for (const holder of [MediaError, MediaError.prototype]) Object.assign(holder, ERROR_CODES);

interface Attempt {
  url: string;
  error: MediaError | null;
}

export function installMediaElements(realm: WindowRealm): void {
  const { watcher, global, environment } = realm;
  const attempts = new WeakMap<Element, Attempt>();
  const sourcesOf = (media: Element): Element[] => [...media.children].filter((child) => child.localName === 'source');

  function load(media: Element): void {
    attempts.delete(media);
    if (!media.hasAttribute('src') && sourcesOf(media).length === 0) return;
    const attempt: Attempt = { url: '', error: null };
    attempts.set(media, attempt);
    realm.queueLoad('loading a video or a sound', () => {
      if (attempts.get(media) === attempt) fail(media, attempt);
    });
  }

  function fail(media: Element, attempt: Attempt): void {
    const sources = (media.hasAttribute('src') ? [media] : sourcesOf(media)) as HTMLSourceElement[];
    attempt.url = sources.find((source) => source.getAttribute('src'))?.src ?? '';
    // Sound is not in the picture. Nor is the clip in a `data:` URL by which a script tests for a codec.
    if (media.localName === 'video' && attempt.url !== '' && !attempt.url.startsWith('data:')) {
      environment.faults.add(
        `${attempt.url} is a video, and video is not supported. Use an image or a canvas in its place.`,
      );
    }
    realm.fire(media, 'loadstart');
    if (sources[0] === media) attempt.error = realm.create(MediaError);
    for (const source of sources) realm.fire(source, 'error');
  }

  const loadOnce = (media: Element | null): void => {
    if (media instanceof global.HTMLMediaElement && !attempts.has(media)) load(media);
  };
  for (const tag of ['video', 'audio']) {
    watcher.onAttribute(tag, 'src', load);
    watcher.onConnected(tag, loadOnce);
  }
  watcher.onConnected('source', (source) => loadOnce(source.parentElement));
  // A script may build the element outside the document, and append the source after it has set this.
  watcher.onAttribute('source', 'src', (source) =>
    realm.queueTask('loading a source', () => loadOnce(source.parentElement)),
  );

  // Both elements inherit `src`, so the watcher does not see the property.
  const { prototype } = global.HTMLMediaElement;
  const src = Object.getOwnPropertyDescriptor(prototype, 'src')!;
  defineMembers(prototype, {
    get src() {
      return src.get!.call(this);
    },
    set src(url: string) {
      this.setAttribute('src', url);
    },
    get currentSrc() {
      return attempts.get(this)?.url ?? '';
    },
    get error() {
      return attempts.get(this)?.error ?? null;
    },
    get networkState() {
      return attempts.has(this) ? NETWORK.noSource : NETWORK.empty;
    },
    canPlayType: () => '',
    load() {
      load(this);
    },
    pause() {},
    play() {
      loadOnce(this);
      const playing = realm.later('playing a video or a sound', () => {
        throw realm.error('NotSupportedError', NO_PLAYBACK);
      });
      // Pages seldom catch this, and a sound that does not play must not count as their error.
      playing.catch(() => {});
      return playing;
    },
  });

  function Audio(url?: string): HTMLAudioElement {
    const audio = realm.document.createElement('audio');
    audio.setAttribute('preload', 'auto');
    if (url !== undefined) audio.setAttribute('src', url);
    return audio;
  }
  Audio.prototype = global.HTMLAudioElement.prototype;
  realm.define({ Audio });
  realm.defineClasses({ MediaError }, { sealed: true });
}
