import { Cues } from "./cues.js";

/** @import { Report, Request, Sound, Voice } from "./cues.js" */

const mostVoices = 32;
const mostAlike = 4; // of one sound that does not loop
const mutedKey = "molen.muted";

/**
 * Scripts can put anything in a payload.
 * @param {unknown} given
 * @param {number} fallback
 * @param {number} least
 * @param {number} most
 */
const within = (given, fallback, least, most) => (typeof given === "number" ? Math.min(Math.max(given, least), most) : fallback);

/** Plays a game's sounds, once the player has pressed something, as browsers ask. */
export class Speaker {
  #cues;
  #tickRate;
  #context = new AudioContext();
  #master = new GainNode(this.#context);
  /** @type {Map<string, {buffer: AudioBuffer, gain: number}>} */
  #sounds = new Map();
  /** @type {Set<Request>} */
  #playing = new Set();
  /** @type {{playlist: string[], next: number, fadeS: number, voice?: Voice}} */
  #music = { playlist: [], next: 0, fadeS: 0 };
  #last = { tick: 0, time: 0 };
  /** @type {(request: Request) => number} */
  #pan = () => 0;

  /**
   * @param {Sound[]} sounds
   * @param {number} tickRate
   * @param {HTMLElement} button mutes
   */
  constructor(sounds, tickRate, button) {
    this.#cues = new Cues(sounds, tickRate, this);
    this.#tickRate = tickRate;
    this.#master.connect(new DynamicsCompressorNode(this.#context)).connect(this.#context.destination);
    for (const sound of sounds) this.#load(sound).catch((error) => console.error(`the sound "${sound.name}": ${error}`));
    const wake = () => (document.hidden ? this.#context.suspend() : this.#context.resume());
    for (const type of ["keydown", "pointerdown", "pointerup", "visibilitychange"]) addEventListener(type, wake, true);
    this.#offerMute(button);
  }

  /**
   * It must be given every frame that is read.
   * @param {{tick: number, events: readonly Report[]}} frame
   * @param {(request: Request) => number} pan where a sound is on the screen, from -1 at the left to 1
   */
  hear(frame, pan) {
    const time = performance.now() / 1000;
    const gained = (frame.tick - this.#last.tick) / this.#tickRate - (time - this.#last.time);
    this.#last = { tick: frame.tick, time };
    this.#pan = pan;
    this.#cues.hear(frame, gained > 0.15);
    const music = this.#music;
    if (music.voice || music.playlist.length === 0) return;
    music.voice = this.play({ sound: music.playlist[music.next], loop: music.playlist.length === 1 }, music.fadeS, () => {
      Object.assign(music, { voice: undefined, fadeS: 0, next: (music.next + 1) % music.playlist.length });
    });
  }

  reset() {
    this.#cues.reset();
  }

  /**
   * @param {string[]} playlist
   * @param {number} crossfadeS
   */
  music(playlist, crossfadeS) {
    this.#music.voice?.stop(crossfadeS);
    this.#music = { playlist, next: 0, fadeS: within(crossfadeS, 0, 0, 60) };
  }

  /**
   * @param {Request} request
   * @param {number} [fadeInS]
   * @param {() => void} [onEnd]
   * @returns {Voice | undefined}
   */
  play(request, fadeInS = 0, onEnd) {
    const [context, sound, loop] = [this.#context, this.#sounds.get(request.sound), Boolean(request.loop)];
    if (!sound || context.state !== "running" || this.#playing.size >= mostVoices) return undefined;
    if (!loop && [...this.#playing].filter((other) => other.sound === request.sound).length >= mostAlike) return undefined;
    const source = new AudioBufferSourceNode(context, { buffer: sound.buffer, loop, playbackRate: within(request.pitch, 1, 1 / 16, 16) });
    const gain = sound.gain * within(request.gain, 1, 0, 4);
    const volume = new GainNode(context, { gain: fadeInS > 0 ? 0 : gain });
    if (fadeInS > 0) volume.gain.setTargetAtTime(gain, context.currentTime, fadeInS / 4);
    source.connect(volume).connect(new StereoPannerNode(context, { pan: 0.7 * within(this.#pan(request) || 0, 0, -1, 1) })).connect(this.#master);
    const playing = { ...request };
    this.#playing.add(playing);
    source.onended = () => {
      this.#playing.delete(playing);
      onEnd?.();
    };
    source.start();
    return {
      stop(fadeS) {
        const seconds = within(fadeS, 0.02, 0.02, 60); // a cut would click
        volume.gain.setTargetAtTime(0, context.currentTime, seconds / 4);
        source.stop(context.currentTime + seconds);
      },
    };
  }

  /** @param {Sound} sound */
  async #load({ name, url, gain }) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    this.#sounds.set(name, { gain, buffer: await this.#context.decodeAudioData(await response.arrayBuffer()) });
  }

  /** @param {HTMLElement} button */
  #offerMute(button) {
    let muted = false;
    const show = () => {
      this.#master.gain.value = muted ? 0 : 1;
      button.textContent = muted ? "Unmute" : "Mute";
    };
    try {
      muted = localStorage.getItem(mutedKey) === "true";
    } catch {} // storage may be switched off
    button.addEventListener("click", () => {
      button.blur(); // or Space would press it again
      muted = !muted;
      show();
      try {
        localStorage.setItem(mutedKey, String(muted));
      } catch {}
    });
    button.hidden = false;
    show();
  }
}
