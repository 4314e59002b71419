import { CutOff, post } from "./api.js";
import { byId } from "./dom.js";
import { report } from "./notices.js";

/**
 * @import { Frame } from "./api.js"
 * @import { Connection, Place } from "./connection.js"
 * @import { Drawing } from "./lib/draw.js"
 * @import { Gesture } from "./lib/mouse.js"
 * @typedef {{seek?: number, advance?: number, takeover?: boolean, releaseAll?: boolean, keys?: {code: string, down: boolean}[],
 *   gestures?: Gesture[]}} Wish
 */

// A computer that cannot keep up slows the game down instead of leaping ahead.
const longestStrideMs = 250;
// Reloads and indexing happen on the server, so a paused page still asks.
const pollMs = 500;

/**
 * Terrain tiles come and go while the tick stays the same.
 * @param {Frame} frame
 */
function groundOf(frame) {
  return JSON.stringify(frame.set.props.filter((prop) => prop.id === "$terrain"));
}

/** The clock. It asks the server for one frame at a time, and gathers wishes in between. */
export class Player {
  /** @type {Frame | undefined} */
  frame;
  /** @type {string | undefined} */
  selected;
  playing = false;
  speed = 1;
  tickRate = 60;
  /** @type {() => Place["plot"]} */
  plotted = () => undefined;
  #drawing;
  #connection;
  #onChange;
  /** @type {Wish | undefined} */
  #wish = {};
  /** @type {Wish | undefined} */
  #sent;
  #owedTicks = 0;
  #lastFrameAt = 0;
  #answeredAt = 0;
  /** @type {{start: number, ms: number} | undefined} */
  #glide;

  /**
   * @param {Drawing} drawing
   * @param {Connection} connection
   * @param {(frame: Frame) => void} onChange
   */
  constructor(drawing, connection, onChange) {
    this.#connection = connection;
    this.#drawing = drawing;
    this.#onChange = onChange;
  }

  start() {
    requestAnimationFrame((now) => {
      if (this.#connection.lost) return;
      this.start();
      this.#onAnimationFrame(now);
    });
  }

  /** The tick that will be shown once every wish is served. */
  get heading() {
    const base = this.#wish?.seek ?? (this.#sent?.seek ?? this.frame?.tick ?? 0) + (this.#sent?.advance ?? 0);
    return base + (this.#wish?.advance ?? 0);
  }

  /** @param {boolean} on */
  play(on) {
    const frame = this.frame;
    if (on && frame && !frame.live && this.heading >= frame.end) this.seek(frame.first);
    this.playing = on;
    this.#owedTicks = 0;
    this.#ask({});
    if (!on) this.releaseKeys();
  }

  /** @param {number} tick */
  seek(tick) {
    if (!this.frame || !Number.isFinite(tick)) return;
    this.play(false);
    this.#ask({ seek: Math.min(Math.max(Math.round(tick), this.frame.first), this.frame.end), advance: 0 });
  }

  /** @param {number} ticks back if negative */
  step(ticks) {
    if (ticks < 0) return this.seek(this.heading + ticks);
    this.play(false);
    this.#ask({ advance: (this.#wish?.advance ?? 0) + ticks });
  }

  takeOver() {
    this.#ask({ takeover: true });
  }

  /** Plays from the first tick. The server keeps what that drops. */
  playAgain() {
    this.seek(0);
    this.takeOver();
  }

  /** @param {string | undefined} id */
  select(id) {
    this.selected = id;
    this.#drawing.select(id);
    this.#ask({});
  }

  /**
   * @param {string} code
   * @param {boolean} down
   */
  key(code, down) {
    this.#ask({ keys: [...(this.#wish?.keys ?? []), { code, down }] });
  }

  /** @param {Gesture} gesture */
  point(gesture) {
    // Only the latest place of a hold matters, however long the server takes to answer.
    const earlier = (this.#wish?.gestures ?? []).filter(({ held }) => !held);
    this.#ask({ gestures: [...earlier, gesture] });
  }

  /** The server releases first, so each key that has not been sent yet gets a release of its own. */
  releaseKeys() {
    const latest = new Map(this.#wish?.keys?.map(({ code, down }) => [code, down]));
    for (const [code, down] of latest) if (down) this.key(code, false);
    this.#ask({ releaseAll: true, gestures: this.#wish?.gestures?.filter(({ held }) => !held) });
  }

  /** @param {Wish} wish */
  #ask(wish) {
    this.#wish = { ...this.#wish, ...wish };
  }

  /** @param {number} now */
  #onAnimationFrame(now) {
    const ticksPerMs = (this.tickRate * this.speed) / 1000;
    if (this.playing) {
      this.#owedTicks = Math.min(this.#owedTicks + (now - this.#lastFrameAt) * ticksPerMs, 1 + longestStrideMs * ticksPerMs);
    }
    this.#lastFrameAt = now;
    if (!this.#sent && (this.#wish || this.#owedTicks >= 1 || now - this.#answeredAt > pollMs)) {
      const due = Math.floor(this.#owedTicks);
      this.#owedTicks -= due;
      this.#sent = { ...this.#wish, advance: (this.#wish?.advance ?? 0) + due };
      this.#wish = undefined;
      this.#exchange(this.#sent, due / ticksPerMs);
    }
    if (this.#glide) {
      const fraction = this.#glide.ms ? Math.min(Math.max(now - this.#glide.start, 0) / this.#glide.ms, 1) : 1;
      if (fraction === 1) this.#glide = undefined;
      this.#drawing.render(fraction);
    }
  }

  /**
   * @param {Wish} wish
   * @param {number} glideMs how long the move to the new frame should take
   */
  async #exchange({ takeover, ...wish }, glideMs) {
    try {
      // Taking over cuts the run where the server stands, so it must come after the seek.
      /** @type {Place | undefined} */
      const place = this.frame && { playing: this.playing, speed: this.speed, selected: this.selected, plot: this.plotted() };
      const orbit = byId("orbit").ariaPressed === "true" ? this.#drawing.view() : undefined;
      const request = { tab: { id: this.#connection.id, place }, selected: this.selected, have: this.#drawing.meshKeys(), orbit };
      let frame = await post("frame", { ...request, ...wish });
      if (takeover) {
        await post("takeover", {});
        const notices = frame.notices ?? [];
        frame = await post("frame", request);
        frame.notices = notices.concat(frame.notices ?? []);
        this.playing = true;
      }
      this.#accept(frame, glideMs);
    } catch (error) {
      this.playing = false;
      this.#owedTicks = 0;
      if (error instanceof CutOff) this.#connection.lose(error);
      report(/** @type {Error} */ (error));
    }
    this.#sent = undefined;
    this.#answeredAt = performance.now();
    if (this.frame && !this.#connection.lost) this.#onChange(this.frame);
  }

  /**
   * @param {Frame} frame
   * @param {number} glideMs
   */
  #accept(frame, glideMs) {
    if (frame.tick !== this.frame?.tick || frame.revision !== this.frame.revision || groundOf(frame) !== groundOf(this.frame)) {
      this.#drawing.show(frame.set, frame.other);
      this.#glide = { start: this.#lastFrameAt, ms: glideMs };
    }
    this.frame = frame;
    if (frame.loading) this.#ask({});
    const stuck = frame.tick >= frame.end && (!frame.live || frame.fault);
    if (stuck && this.#wish?.seek === undefined) {
      this.playing = false;
      this.#owedTicks = 0;
    }
  }
}
