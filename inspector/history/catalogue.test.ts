import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { catalogue } from '../../conformance/suites/catalogue/index.ts';
import createContext from '../../rasterizer/index.ts';
import { record } from '../../scene/recording/record.ts';
import { eventsOf } from './history.ts';
import { Playback } from '../replay/playback.ts';

/** A pixel that differs from its left neighbour, where the picture has one: there the most can go wrong. */
function samplePixel({ width, color }, seed) {
  const words = new Uint32Array(color.slice().buffer);
  const edges = [];
  for (let at = 1; at < words.length; at++) if (words[at] !== words[at - 1]) edges.push(at);
  const at = edges[(seed * 7919) % edges.length] ?? (seed * 7919) % words.length;
  return [at % width, Math.floor(at / width)];
}

const bytes = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** Each event must start from what the one before it left, and only a written one may change the colour. */
function followSamples(events, samples, name) {
  const held = Array(samples).fill(null);
  for (const event of events.filter(({ colors }) => colors.length > 0)) {
    for (const { sample = 0, outcome = event.outcome, colors } of event.samples ?? [event]) {
      const [{ before, after }] = colors;
      if (held[sample] !== null && event.type !== 'resize') assert.equal(before, held[sample], name);
      if (outcome !== 'written') assert.equal(after, before, name);
      held[sample] = after;
    }
  }
  return held;
}

test('tracing changes no byte and no count of any catalogue case, and a history ends in the real colour', async () => {
  let primitives = 0;
  for (const [index, scene] of catalogue.entries()) {
    const { name } = scene;
    const { recording, frame } = await record(scene, createContext);
    const pixel = samplePixel(frame, index);
    const playback = new Playback(recording);
    const steps = [...playback.steps(({ framebuffer }) => ({ probes: true, pixel, map: `${framebuffer}` }))];
    const readback = playback.gl.getExtension('EXACT_depth_stencil_readback');
    const { samples } = playback.tracing.drawingBuffer();
    assert.ok(bytes(playback.finalColor()).equals(bytes(frame.color)), `${name}: colour`);
    assert.ok(frame.depth === null || bytes(readback.readDepth()).equals(bytes(frame.depth)), `${name}: depth`);
    assert.ok(frame.stencil === null || bytes(readback.readStencil()).equals(bytes(frame.stencil)), `${name}: stencil`);
    playback.close();

    const draws = steps.filter(({ kind }) => kind === 'draw');
    const passed = draws.map((step) => step.draws.reduce((sum, { funnel }) => sum + funnel.samplesPassed, 0));
    assert.equal(
      passed,
      frame.draws.map((draw) => draw.samples),
      `${name}: samples`,
    );

    const events = steps.filter(({ framebuffer }) => framebuffer === 0).flatMap(eventsOf);
    const at = 4 * (pixel[1] * frame.width + pixel[0]);
    const real = [...frame.color.subarray(at, at + 4)];
    const held = followSamples(events, samples, `${name} at ${pixel}`);
    // A resolve rounds the mean of the samples.
    const mean = real.map((_, i) => held.reduce((sum, color) => sum + color[i], 0) / samples);
    assert.ok(
      real.every((level, i) => Math.abs(level - mean[i]) < 1),
      `${name} at ${pixel}: ${mean} is not ${real}`,
    );
    for (const { weights } of events.filter(({ type }) => type === 'primitive')) {
      assert.ok(Math.abs(weights.reduce((a, b) => a + b) - 1) < 0.01, `${name} at ${pixel}: weights ${weights}`);
      primitives++;
    }
  }
  assert.ok(primitives > catalogue.length);
});

test.run();
