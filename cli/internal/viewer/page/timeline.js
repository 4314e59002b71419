import { get } from "./api.js";
import { byId, trace, typed, write } from "./dom.js";
import { Events } from "./events.js";
import { refresher } from "./refresh.js";
import { showStepList } from "./steplist.js";

/**
 * @import { Frame, Info, Lanes } from "./api.js"
 * @import { Player } from "./player.js"
 */

const laneWidth = 1000; // of the SVG's viewBox
const buckets = 250;

/** The transport buttons, and the lanes of commands, events and keyframes under the playhead. */
export class Timeline {
  #player;
  #scrub = typed("scrub", HTMLInputElement);
  #tick = typed("tick", HTMLInputElement);
  #speed = typed("speed", HTMLSelectElement);
  #loaded = "";
  #events;
  #load = refresher(async () => {
    /** @type {Lanes} */
    const lanes = await get("timeline", { buckets: String(buckets), ...this.#events.wishes });
    drawLanes(lanes);
    this.#events.show(lanes.types);
    if (this.#player.frame) showStepList(this.#player.frame, this.#player.playing, this.#events.hidden);
  });

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    this.#events = new Events(player, this.#load);
    this.#scrub.oninput = () => player.seek(this.#scrub.valueAsNumber);
    this.#tick.onfocus = () => player.play(false);
    this.#tick.onchange = () => {
      player.seek(this.#tick.valueAsNumber);
      this.#tick.value = String(player.heading);
    };
    this.#tick.onkeyup = ({ key }) => {
      if (key === "Enter") byId("world").focus();
    };
    this.#speed.onchange = () => this.changeSpeed(0);
    byId("to-start").onclick = () => player.seek(0);
    byId("to-end").onclick = () => player.seek(Number.MAX_SAFE_INTEGER);
    byId("back").onclick = () => player.step(-1);
    byId("forward").onclick = () => player.step(1);
    byId("play").onclick = () => player.play(!player.playing);
    byId("takeover").onclick = () => {
      player.takeOver();
      byId("world").focus();
    };
  }

  /** @param {number} notches */
  changeSpeed(notches) {
    const speed = this.#speed;
    speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + notches, 0), speed.length - 1);
    this.#player.speed = Number(speed.value);
    if (this.#player.playing) byId("world").focus();
  }

  /**
   * @param {Frame} frame
   * @param {Info} info
   */
  show(frame, info) {
    const { tick, first, end } = frame;
    showStepList(frame, this.#player.playing, this.#events.hidden);
    Object.assign(this.#scrub, { min: first, max: end, value: this.#player.heading });
    if (document.activeElement !== this.#tick) this.#tick.value = String(tick);
    write(byId("end"), `of ${end}`);
    write(byId("clock"), clock(tick / info.tickRate));
    byId("play").ariaPressed = String(this.#player.playing);
    typed("takeover", HTMLButtonElement).disabled = frame.live || !info.canPlay;
    trace("lane-unindexed", `M${across(frame, frame.indexed)} 0H${laneWidth}V60H${across(frame, frame.indexed)}z`);
    trace("lane-drift", info.difference ? `M${across(frame, info.difference.tick)} 0V60` : "");
    const version = [frame.revision, frame.indexed, end].join();
    if (version !== this.#loaded) this.#load();
    this.#loaded = version;
  }
}

/**
 * Returns where a tick lies in a lane or a plot.
 * @param {{first: number, end: number}} span
 * @param {number} tick
 */
export function across({ first, end }, tick) {
  return (laneWidth * (tick - first)) / Math.max(end - first, 1);
}

/** @param {number} seconds */
function clock(seconds) {
  const hundredths = Math.round(seconds * 100);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
}

/** @param {Lanes} lanes */
function drawLanes(lanes) {
  trace("lane-commands", bars(lanes.commands, 18));
  trace("lane-events", bars(lanes.events, 38));
  trace("lane-keyframes", lanes.keyframes.map((tick) => `M${across(lanes, tick)} 46v8`).join(""));
}

/**
 * @param {number[]} counts
 * @param {number} baseline
 */
function bars(counts, baseline) {
  const most = Math.max(...counts);
  const pitch = laneWidth / counts.length;
  const width = 0.65 * Math.min(pitch, laneWidth / buckets);
  return counts.map((count, i) => (count ? `M${i * pitch} ${baseline}v${-5 - (10 * count) / most}h${width}V${baseline}z` : "")).join("");
}
