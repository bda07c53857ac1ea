// Web Audio as a browser has it until somebody clicks: a page can build its graph, but the context stays suspended.
// So its time stands at 0, and an analyser hears silence.
import type { Realm } from '../realm/realm.ts';
import { LISTENER, NODE_KINDS, type NodeKind, PARAM_METHODS } from './nodes.ts';

const SAMPLE_RATE = 44100;

function itself<Self>(this: Self): Self {
  return this;
}

function defineAudioBuffer(realm: Realm): new (options: AudioBufferOptions) => object {
  return class AudioBuffer {
    readonly length: number;
    readonly sampleRate: number;
    readonly numberOfChannels: number;
    readonly duration: number;
    readonly #channels: Float32Array[] = [];

    constructor({ length, sampleRate, numberOfChannels = 1 }: AudioBufferOptions) {
      [this.length, this.sampleRate, this.numberOfChannels] = [length >>> 0, sampleRate, numberOfChannels];
      this.duration = this.length / sampleRate;
    }

    getChannelData(channel: number): Float32Array {
      return (this.#channels[channel] ??= new realm.builtIns.Float32Array(this.length));
    }

    copyToChannel(source: Float32Array, channel: number, start = 0): void {
      this.getChannelData(channel).set(source.subarray(0, this.length - start), start);
    }

    copyFromChannel(destination: Float32Array, channel: number, start = 0): void {
      destination.set(this.getChannelData(channel).subarray(start, start + destination.length));
    }
  };
}

const SILENT_ANALYSER = {
  get frequencyBinCount(): number {
    return (this as unknown as AnalyserNode).fftSize / 2;
  },
  getByteFrequencyData: (array: Uint8Array): void => void array.fill(0),
  getFloatFrequencyData: (array: Float32Array): void => void array.fill(-Infinity),
  getByteTimeDomainData: (array: Uint8Array): void => void array.fill(128),
  getFloatTimeDomainData: (array: Float32Array): void => void array.fill(0),
};

export function installAudio(realm: Realm): void {
  class AudioParam {
    readonly defaultValue: number;

    constructor(public value: number) {
      this.defaultValue = value;
    }
  }
  for (const name of PARAM_METHODS) Reflect.set(AudioParam.prototype, name, itself);

  class AudioNode extends realm.EventTarget {
    channelCount = 2;

    constructor(readonly context: object) {
      super();
    }

    connect(destination: unknown): unknown {
      return destination instanceof AudioNode ? destination : undefined;
    }

    disconnect(): void {}
  }

  function defineNode({ params = {}, properties, methods = [] }: NodeKind): new (context: object) => AudioNode {
    class Node extends AudioNode {
      constructor(context: object, options: Record<string, number> = {}) {
        super(context);
        Object.assign(this, properties, options);
        for (const [name, value] of Object.entries(params))
          Reflect.set(this, name, new AudioParam(options[name] ?? value));
      }
    }
    for (const name of methods) Reflect.set(Node.prototype, name, () => undefined);
    return Node;
  }

  const nodes = Object.fromEntries(Object.entries(NODE_KINDS).map(([name, kind]) => [name, defineNode(kind)]));
  Object.defineProperties(nodes.AnalyserNode.prototype, Object.getOwnPropertyDescriptors(SILENT_ANALYSER));
  const [AudioListener, AudioBuffer] = [defineNode(LISTENER), defineAudioBuffer(realm)];

  /** Nothing decodes sound. That cannot show unless the page looks at the samples. */
  function undecodedBuffer(): object {
    const buffer = new AudioBuffer({
      length: SAMPLE_RATE,
      sampleRate: SAMPLE_RATE,
      numberOfChannels: 2,
    }) as AudioBuffer;
    const getChannelData = (channel: number): Float32Array => {
      realm.environment.faults.add('The page reads the samples of a sound file, and a page in Node decodes no sound.');
      return AudioBuffer.prototype.getChannelData.call(buffer, channel);
    };
    return Object.assign(buffer, { getChannelData });
  }

  class AudioContext extends realm.EventTarget {
    state: AudioContextState = 'suspended';
    readonly currentTime = 0;
    readonly sampleRate: number;
    readonly destination = new nodes.AudioDestinationNode(this);
    readonly listener = new AudioListener(this);

    constructor({ sampleRate = SAMPLE_RATE }: AudioContextOptions = {}) {
      super();
      this.sampleRate = sampleRate;
    }

    /** It waits for a gesture. */
    resume(): Promise<void> {
      return new realm.builtIns.Promise(() => undefined);
    }

    suspend(): Promise<void> {
      return realm.builtIns.Promise.resolve();
    }

    close(): Promise<void> {
      this.state = 'closed';
      return realm.builtIns.Promise.resolve();
    }

    createBuffer(numberOfChannels: number, length: number, sampleRate: number): object {
      return new AudioBuffer({ numberOfChannels, length, sampleRate });
    }

    decodeAudioData(_bytes: ArrayBuffer, onDecoded?: (buffer: object) => void): Promise<object> {
      const decoded = realm.later('a sound', undecodedBuffer);
      void decoded.then((buffer) => realm.call(() => onDecoded?.(buffer)));
      return decoded;
    }
  }
  for (const [name, Node] of Object.entries(nodes)) {
    // AudioBufferSourceNode is made by createBufferSource.
    Reflect.set(AudioContext.prototype, `create${name.replace(/Audio|Node$/g, '')}`, function (this: AudioContext) {
      return new Node(this);
    });
  }
  realm.define({ ...nodes, AudioBuffer, AudioContext, AudioListener, AudioNode, AudioParam });
}
