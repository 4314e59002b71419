/**
 * @typedef {{name: string, url: string, gain: number, on?: string[]}} Sound
 * @typedef {{sound: string, handle?: string, entity?: string, position?: number[], gain?: number, pitch?: number,
 *   bus?: string, loop?: boolean}} Request the payload of audio.play
 * @typedef {{stop(fadeS: number): void}} Voice
 * @typedef {{play(request: Request): Voice | undefined, music(playlist: string[], crossfadeS: number): void}} Output
 * @typedef {{type: string, tick: number, id: number, status: string, first: boolean, payload(): any}} Report
 * @typedef {{id: number, tick: number, request: Request, withdrawn: boolean, voice?: Voice, stop?: {id: number, fadeS: number}}} Cue
 */

const lateS = 0.5; // a sound that is older than this is not worth playing
const driftS = 0.25; // how far a rerun may move a sound, which is still the same one
const keptS = 5;
const mostLoops = 64;

/** Decides what is heard, from events that a rollback may withdraw and report anew. */
export class Cues {
  #output;
  #tickRate;
  /** @type {Map<string, string[]>} the sounds of each type of event */
  #triggers = new Map();
  /** @type {Cue[]} */
  #cues = [];
  /** @type {{id: number, playlist: string[], crossfadeS: number}[]} the last is what plays */
  #music = [];
  #playlist = "[]";

  /**
   * @param {Sound[]} sounds
   * @param {number} tickRate
   * @param {Output} output
   */
  constructor(sounds, tickRate, output) {
    this.#output = output;
    this.#tickRate = tickRate;
    for (const { name, on = [] } of sounds) {
      for (const type of on) this.#triggers.set(type, [...(this.#triggers.get(type) ?? []), name]);
    }
  }

  /**
   * @param {{tick: number, events: readonly Report[]}} frame
   * @param {boolean} hurried the game is catching up, so that only loops and music start
   */
  hear({ tick, events }, hurried) {
    const heard = events.filter(({ type }) => type.startsWith("audio.") || this.#triggers.has(type));
    for (const event of heard) if (event.status === "withdrawn") this.#withdraw(event.id);
    for (const event of heard) {
      if (event.first && event.status !== "withdrawn") this.#take(event, hurried || tick - event.tick > lateS * this.#tickRate);
    }
    for (const cue of this.#cues) {
      if (cue.stop || (cue.withdrawn && cue.request.loop)) {
        cue.voice?.stop(cue.stop?.fadeS ?? 0);
        cue.voice = undefined;
      } else if (cue.request.loop) {
        cue.voice ??= this.#output.play(cue.request); // which gives none until the browser allows sound
      }
    }
    this.#cues = this.#cues.filter((cue) => looping(cue) || tick - cue.tick < keptS * this.#tickRate);
    this.#playMusic();
  }

  /** Ends all sound, for a game that starts again. */
  reset() {
    for (const cue of this.#cues) cue.voice?.stop(0);
    this.#cues = [];
    this.#music = [];
    this.#playMusic();
  }

  #playMusic() {
    const { playlist = [], crossfadeS = 0 } = this.#music.at(-1) ?? {};
    if (JSON.stringify(playlist) === this.#playlist) return;
    this.#playlist = JSON.stringify(playlist);
    this.#output.music(playlist, crossfadeS);
  }

  /** @param {number} id */
  #withdraw(id) {
    for (const cue of this.#cues) {
      if (cue.id === id) cue.withdrawn = true;
      if (cue.stop?.id === id) cue.stop = undefined;
    }
    this.#music = this.#music.filter((entry) => entry.id !== id);
  }

  /**
   * @param {Report} event
   * @param {boolean} late
   */
  #take(event, late) {
    const { type, id, tick } = event;
    const payload = event.payload() ?? {};
    for (const sound of this.#triggers.get(type) ?? []) this.#start(event, { sound, entity: payload.entity, position: payload.position }, late);
    if (type === "audio.play") this.#start(event, payload, late);
    if (type === "audio.music") {
      const playlist = Array.isArray(payload.playlist) ? payload.playlist : [];
      this.#music = [...this.#music.slice(-63), { id, playlist, crossfadeS: payload.crossfadeS }];
    }
    if (type !== "audio.stop") return;
    const keys = /** @type {const} */ (["handle", "entity", "sound", "bus"]).filter((key) => key in payload);
    for (const cue of this.#cues) {
      if (cue.stop || cue.withdrawn || keys.length === 0 || keys.some((key) => cue.request[key] !== payload[key])) continue;
      Object.assign(cue, { tick, stop: { id, fadeS: payload.fadeS } });
    }
  }

  /**
   * A sound takes over from a withdrawn one that is like it, which has been heard already.
   * @param {Report} event
   * @param {Request} request
   * @param {boolean} late
   */
  #start({ id, tick }, request, late) {
    const alike = this.#cues.filter((cue) => cue.withdrawn && cue.request.sound === request.sound &&
      cue.request.loop === request.loop && Math.abs(cue.tick - tick) <= driftS * this.#tickRate);
    const earlier = alike.find((cue) => cue.request.entity === request.entity) ?? alike[0]; // a rerun may renumber entities
    if (earlier) {
      Object.assign(earlier, { id, tick, request, withdrawn: false });
    } else if (!request.loop || this.#cues.filter(looping).length < mostLoops) {
      this.#cues.push({ id, tick, request, withdrawn: false, voice: late || request.loop ? undefined : this.#output.play(request) });
    }
  }
}

/** @param {Cue} cue */
function looping(cue) {
  return Boolean(cue.request.loop) && !cue.withdrawn && !cue.stop;
}
