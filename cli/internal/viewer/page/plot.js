import { get } from "./api.js";
import { brief, byId, trace, write } from "./dom.js";
import { refresher } from "./refresh.js";
import { across } from "./timeline.js";

/**
 * @import { Frame, Series } from "./api.js"
 * @import { Player } from "./player.js"
 */

/** One number of one entity, over the whole run. A click on it goes to that tick. */
export class Plot {
  /** @type {{entity: string, path: string} | undefined} */
  field;
  #span = { first: 0, end: 0 };
  #loaded = "";
  #player;
  #load = refresher(async () => {
    const field = this.field;
    const series = field && (await get("plot", field));
    if (series && field === this.field) this.#draw(series);
  });

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    byId("plot-close").onclick = () => {
      this.field = undefined;
      byId("plot").hidden = true;
    };
    const area = byId("plot-area");
    area.onclick = ({ clientX }) => {
      const { left, width } = area.getBoundingClientRect();
      player.seek(this.#span.first + ((clientX - left) / width) * (this.#span.end - this.#span.first));
    };
  }

  /**
   * @param {string} entity
   * @param {string} path
   */
  open(entity, path) {
    this.field = { entity, path };
    write(byId("plot-path"), `${entity} ${path}`);
    byId("plot").hidden = false;
    this.#draw({ ticks: [], values: [] });
    this.#load();
  }

  /** @param {Frame} frame */
  show(frame) {
    const version = [frame.revision, frame.indexed, frame.end].join();
    if (this.field && version !== this.#loaded) this.#load();
    this.#loaded = version;
    trace("plot-now", `M${across(this.#span, frame.tick)} 0V100`);
  }

  /** @param {Series} series */
  #draw({ ticks, values, other = [] }) {
    this.#span = { first: ticks[0] ?? 0, end: ticks.at(-1) ?? 0 };
    const numbers = values.concat(other).filter((value) => value !== null);
    const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
    write(byId("plot-high"), numbers.length ? brief(high) : "");
    write(byId("plot-low"), numbers.length ? brief(low) : "");
    /** @type {(value: number | null, i: number, all: (number | null)[]) => string} */
    const segment = (value, i, all) => {
      if (value === null) return "";
      const y = high > low ? 84 - (68 * (value - low)) / (high - low) : 50;
      return `${typeof all[i - 1] === "number" ? "L" : "M"}${across(this.#span, ticks[i])} ${y}h0`;
    };
    trace("plot-line", values.map(segment).join(""));
    trace("plot-other", other.map(segment).join(""));
    if (this.#player.frame) this.show(this.#player.frame);
  }
}
