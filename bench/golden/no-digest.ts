// Loaded first into each process of a golden run, it keeps contexts from having journals, and so pictures from having digests.
Object.defineProperty(globalThis, Symbol.for('exact-gl.deviceMaker'), { value: undefined });
