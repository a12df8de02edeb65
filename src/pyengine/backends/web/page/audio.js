// Decoding sounds, and playing voices through Web Audio for backends/web/audio_output.py.

import { withBytes } from "./buffers.js";

const LEAD = 0.01; // seconds from a commit until it is heard, so that its changes fall on one sample
const RAMP = 0.006; // seconds that a change of gain takes, so that it does not click
const KEPT_MUSIC = 3; // pieces that stay decoded; a minute takes 21 MB
const LIMIT = -1; // decibels

let context = null;
let output = null;
let recentMusic = [];
const changed = new Set();

// A browser keeps a page silent until the player has pressed something.
for (const name of ["keydown", "pointerdown", "pointerup"]) addEventListener(name, wake, { capture: true });
// A hidden page gets no frames, so the game stands still, and so must its sound.
document.addEventListener("visibilitychange", () => (document.hidden ? context?.suspend() : wake()));

function wake() {
  if (context?.state === "suspended" || context?.state === "interrupted") context.resume();
}

export function isRunning() {
  if (context === null && navigator.userActivation.hasBeenActive) {
    context = new AudioContext({ latencyHint: "interactive" });
    const ratio = 20;
    output = new DynamicsCompressorNode(context, { threshold: LIMIT, knee: 0, ratio, attack: 0.001, release: 0.1 });
    // The node makes everything louder by 0.6 of what it takes from a full-scale signal.
    const gain = 10 ** ((0.6 * LIMIT * (1 - 1 / ratio)) / 20);
    output.connect(new GainNode(context, { gain })).connect(context.destination);
  }
  return context?.state === "running";
}

export function silence() {
  context?.close();
}

function decodeAt(bytes, sampleRate) {
  return new OfflineAudioContext({ length: 1, sampleRate }).decodeAudioData(bytes.buffer);
}

/** A file as 16-bit stereo, or undefined if it cannot be decoded. */
export async function decode(file, rate) {
  const buffer = await decodeAt(file.toJs(), rate).catch(() => undefined);
  if (buffer === undefined) return undefined;
  const stereo = buffer.numberOfChannels > 2 ? await mixedDown(buffer) : buffer;
  const samples = new Int16Array(2 * stereo.length);
  for (const ear of [0, 1]) {
    const channel = stereo.getChannelData(Math.min(ear, stereo.numberOfChannels - 1));
    for (let at = 0; at < channel.length; at++) {
      samples[2 * at + ear] = Math.max(Math.min(Math.round(32768 * channel[at]), 32767), -32768);
    }
  }
  return samples;
}

function mixedDown(buffer) {
  const offline = new OfflineAudioContext(2, buffer.length, buffer.sampleRate);
  const source = new AudioBufferSourceNode(offline, { buffer });
  source.connect(offline.destination);
  source.start();
  return offline.startRendering();
}

// A clip is a function that gives an AudioBuffer, a promise of one, or null if there is nothing to play.

export function sound(frames, sampleRate) {
  return withBytes(frames, (bytes) => {
    const length = bytes.length / 4;
    if (!length) return () => null;
    const samples = new Int16Array(bytes.buffer, bytes.byteOffset, 2 * length);
    const buffer = new AudioBuffer({ length, sampleRate, numberOfChannels: 2 });
    for (const ear of [0, 1]) {
      const channel = buffer.getChannelData(ear);
      for (let at = 0; at < length; at++) channel[at] = samples[2 * at + ear] / 32768;
    }
    return () => buffer;
  });
}

/** It is decoded whole, off the main thread, when it is played: a streaming element cannot loop without a gap. */
export function music(file, rate) {
  const bytes = file.toJs();
  return () => {
    const entry = recentMusic.find((other) => other.bytes === bytes) ?? {
      bytes,
      buffer: decodeAt(bytes.slice(), rate).catch((error) => (console.warn(`Music is silent: ${error}`), null)),
    };
    recentMusic = [entry, ...recentMusic.filter((other) => other !== entry)].slice(0, KEPT_MUSIC);
    return entry.buffer;
  };
}

export function newVoice() {
  return new Voice();
}

export function commit() {
  if (!changed.size) return;
  const time = Math.ceil((context.currentTime + LEAD) * context.sampleRate) / context.sampleRate;
  for (const voice of changed) voice.apply(time);
}

/** Its parts are files that follow each other. A source node cannot pause, so a pause ends it and notes its place. */
class Voice {
  ended = false;
  #parts = [];
  #wanted = null;
  #isStopped = false;
  #gains = null; // the left's and the right's
  #run = null; // while it sounds: the node that fades it, its pitch, and when its parts' places were noted

  add(clip, seconds, loopStart, loopEnd) {
    const part = { buffer: clip(), seconds, loopStart, loopEnd, source: null };
    if (part.buffer instanceof Promise) part.buffer.then((buffer) => (part.buffer = buffer));
    this.#parts.push(part);
  }

  control(left, right, pitch, paused) {
    this.#wanted = { levels: [left, right], pitch, paused };
    changed.add(this);
  }

  stop() {
    this.#isStopped = true;
    changed.add(this);
  }

  apply(time) {
    if (!this.#isStopped && this.#parts.some((part) => part.buffer instanceof Promise)) return;
    changed.delete(this);
    if (this.#run) this.#advance(time);
    if (this.#isStopped || this.#wanted.paused) {
      if (this.#run) this.#halt(time);
      return;
    }
    const { levels, pitch } = this.#wanted;
    this.#gains?.forEach((node, ear) => node.gain.setTargetAtTime(levels[ear], time, RAMP / 3));
    if (this.#run === null) this.#begin(time, levels, pitch);
    else if (pitch !== this.#run.pitch) this.#repitch(time, pitch);
  }

  #advance(time) {
    for (const part of this.#parts) part.seconds += (time - this.#run.since) * this.#run.pitch;
    this.#run.since = time;
  }

  #begin(time, levels, pitch) {
    const fader = new GainNode(context, { channelCount: 2, channelCountMode: "explicit" });
    const splitter = fader.connect(new ChannelSplitterNode(context, { numberOfOutputs: 2 }));
    const merger = new ChannelMergerNode(context, { numberOfInputs: 2 });
    this.#gains = levels.map((gain) => new GainNode(context, { gain }));
    this.#gains.forEach((node, ear) => splitter.connect(node, ear).connect(merger, 0, ear));
    merger.connect(output);
    if (this.#parts[0]?.seconds > 0) fader.gain.setValueAtTime(0, time).linearRampToValueAtTime(1, time + RAMP);
    this.#run = { fader, merger, pitch, since: time, sources: 0 };
    for (const part of this.#parts) this.#schedule(part);
    this.ended = !this.#run.sources;
  }

  #schedule(part) {
    const run = this.#run;
    const { buffer, seconds, loopStart, loopEnd } = part;
    part.source = null;
    if (buffer === null || (!loopEnd && seconds >= buffer.duration)) return;
    const options = { buffer, loop: loopEnd > 0, loopStart, loopEnd, playbackRate: run.pitch };
    const source = (part.source = new AudioBufferSourceNode(context, options));
    const offset = loopEnd && seconds >= loopEnd ? loopStart + ((seconds - loopStart) % (loopEnd - loopStart)) : seconds;
    source.connect(run.fader);
    source.start(run.since + Math.max(-seconds, 0) / run.pitch, Math.max(offset, 0));
    run.sources++;
    source.onended = () => {
      if (--run.sources) return;
      run.merger.disconnect();
      this.ended ||= run === this.#run;
    };
  }

  #repitch(time, pitch) {
    this.#run.pitch = pitch;
    for (const part of this.#parts) {
      if (part.seconds >= 0) {
        part.source?.playbackRate.setValueAtTime(pitch, time);
      } else {
        part.source?.stop(); // its turn now comes at another time
        this.#schedule(part);
      }
    }
  }

  #halt(time) {
    this.#run.fader.gain.setTargetAtTime(0, time, RAMP / 3);
    for (const part of this.#parts) part.source?.stop(time + 2 * RAMP);
    this.#run = this.#gains = null;
  }
}
