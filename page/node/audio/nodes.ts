// The kinds of node in Web Audio, and their members with the standard's defaults.

export interface NodeKind {
  /** Its `AudioParam`s, with their first values. */
  params?: Record<string, number>;
  properties?: Record<string, unknown>;
  /** Those that only schedule or shape sound, and so change nothing in a context that never starts. */
  methods?: string[];
}

const SOURCE = ['start', 'stop'];
const POSITION = { positionX: 0, positionY: 0, positionZ: 0 };

export const LISTENER: NodeKind = {
  params: { ...POSITION, forwardX: 0, forwardY: 0, forwardZ: -1, upX: 0, upY: 1, upZ: 0 },
  methods: ['setPosition', 'setOrientation'],
};

/** By the name of the class. */
export const NODE_KINDS: Record<string, NodeKind> = {
  AnalyserNode: { properties: { fftSize: 2048, minDecibels: -100, maxDecibels: -30, smoothingTimeConstant: 0.8 } },
  AudioBufferSourceNode: {
    params: { playbackRate: 1, detune: 0 },
    properties: { buffer: null, loop: false, loopStart: 0, loopEnd: 0 },
    methods: SOURCE,
  },
  AudioDestinationNode: { properties: { maxChannelCount: 2 } },
  BiquadFilterNode: { params: { frequency: 350, detune: 0, Q: 1, gain: 0 }, properties: { type: 'lowpass' } },
  ChannelMergerNode: {},
  ChannelSplitterNode: {},
  ConstantSourceNode: { params: { offset: 1 }, methods: SOURCE },
  ConvolverNode: { properties: { buffer: null, normalize: true } },
  DelayNode: { params: { delayTime: 0 } },
  DynamicsCompressorNode: {
    params: { threshold: -24, knee: 30, ratio: 12, attack: 0.003, release: 0.25 },
    properties: { reduction: 0 },
  },
  GainNode: { params: { gain: 1 } },
  MediaElementAudioSourceNode: {},
  OscillatorNode: {
    params: { frequency: 440, detune: 0 },
    properties: { type: 'sine' },
    methods: [...SOURCE, 'setPeriodicWave'],
  },
  PannerNode: {
    params: { ...POSITION, orientationX: 1, orientationY: 0, orientationZ: 0 },
    properties: { panningModel: 'equalpower', distanceModel: 'inverse', refDistance: 1, maxDistance: 10000 },
    methods: LISTENER.methods,
  },
  ScriptProcessorNode: {},
  StereoPannerNode: { params: { pan: 0 } },
  WaveShaperNode: { properties: { curve: null, oversample: 'none' } },
};

export const PARAM_METHODS = [
  'setValueAtTime',
  'linearRampToValueAtTime',
  'exponentialRampToValueAtTime',
  'setTargetAtTime',
  'setValueCurveAtTime',
  'cancelScheduledValues',
  'cancelAndHoldAtTime',
];
