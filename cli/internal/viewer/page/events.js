import { post } from "./api.js";
import { byId, make, typed, write } from "./dom.js";
import { notify, report } from "./notices.js";

/**
 * @import { EventType, Finding } from "./api.js"
 * @import { Player } from "./player.js"
 */

const snapPixels = 10;

/** Finds things on the timeline: the filter of event types, next and previous, snapping and the tooltip. */
export class Events {
  #player;
  #onFilter;
  #only = typed("event-type", HTMLSelectElement);
  #lanes = byId("snap");
  /** @type {Record<string, boolean>} whether a type is hidden, where the user has said */
  #chosen = Object.create(null);
  /** @type {EventType[]} */
  #types = [];
  #listed = "";
  /** @type {PointerEvent | undefined} */
  #hover;
  #asking = false;
  /** @type {number | undefined} where a press began, until it becomes a drag */
  #pressedAt;
  #jumps = Promise.resolve();

  /**
   * @param {Player} player
   * @param {() => void} onFilter
   */
  constructor(player, onFilter) {
    this.#player = player;
    this.#onFilter = onFilter;
    this.#only.onchange = onFilter;
    byId("event-previous").onclick = () => this.#jump(-1);
    byId("event-next").onclick = () => this.#jump(1);
    this.#lanes.onpointerdown = (event) => this.#press(event).catch(report);
    this.#lanes.onpointermove = (event) => this.#move(event);
    this.#lanes.onpointerleave = () => this.#endHover();
  }

  /** The filter for the lane. The server hides the noisy types that it does not mention. */
  get wishes() {
    return { only: this.#only.value, hidden: JSON.stringify(this.#chosen) };
  }

  /** The types that are neither shown nor the chosen one. */
  get hidden() {
    return this.#types.filter((type) => this.#hides(type) && type.name !== this.#only.value).map(({ name }) => name);
  }

  /** @param {EventType[]} types */
  show(types) {
    this.#types = types;
    const hidden = types.filter((type) => this.#hides(type)).map(({ name }) => name);
    write(byId("types-open"), hidden.length ? `${hidden.length} hidden: ${hidden.join(", ")}` : "Hide types…");
    byId("types-open").classList.toggle("hiding", hidden.length > 0);
    const listed = JSON.stringify(types.map(({ name, noisy }) => [name, noisy]));
    if (listed !== this.#listed) {
      this.#listed = listed;
      const only = this.#only.value;
      this.#only.replaceChildren(new Option("Any event", ""), ...types.map(({ name }) => new Option(name, name, false, name === only)));
      byId("types").replaceChildren(...types.map((type) => this.#row(type)));
      if (this.#only.value !== only) this.#onFilter();
    }
    for (const [i, count] of byId("types").querySelectorAll("small").entries()) {
      write(count, `${types[i].noisy ? "noisy · " : ""}${types[i].count}`);
    }
  }

  /** @param {EventType} type */
  #hides({ name, noisy }) {
    return this.#chosen[name] ?? noisy;
  }

  /** @param {EventType} type */
  #row(type) {
    const box = Object.assign(make("input"), { type: "checkbox", value: type.name, checked: !this.#hides(type) });
    box.onchange = () => {
      this.#chosen[type.name] = !box.checked;
      this.#onFilter();
    };
    const row = make("label");
    row.append(box, make("span", type.name), make("small"));
    return row;
  }

  /**
   * @param {{from: number, low: number, high: number, commands?: boolean}} range
   * @returns {Promise<Finding | null>}
   */
  #find(range) {
    const hidden = Object.fromEntries(this.#types.map((type) => [type.name, this.#hides(type)]));
    return post("find", { ...range, only: this.#only.value, hidden });
  }

  /**
   * Each jump waits for the one before, so quick presses all count.
   * @param {1 | -1} direction
   */
  #jump(direction) {
    const jump = async () => {
      const from = this.#player.heading + direction;
      const found = await this.#find(direction > 0 ? { from, low: from, high: Number.MAX_SAFE_INTEGER } : { from, low: 0, high: from });
      if (found) this.#player.seek(found.tick);
      else notify(`No ${direction > 0 ? "later" : "earlier"} ${this.#only.value || "event"}.`);
    };
    this.#jumps = this.#jumps.then(jump).catch(report);
  }

  /** @param {number} clientX */
  #tickAt(clientX) {
    const { first = 0, end = 0 } = this.#player.frame ?? {};
    const { left, width } = this.#lanes.getBoundingClientRect();
    return Math.round(first + ((clientX - left) / width) * (end - first));
  }

  /** @param {PointerEvent} event */
  #near({ clientX, clientY }) {
    const { top, height } = this.#lanes.getBoundingClientRect();
    const [low, from, high] = [-snapPixels, 0, snapPixels].map((offset) => this.#tickAt(clientX + offset));
    return this.#find({ low, from, high, commands: clientY < top + height / 2 });
  }

  /** @param {PointerEvent} event */
  async #press(event) {
    if (event.button !== 0) return;
    this.#lanes.setPointerCapture(event.pointerId);
    this.#pressedAt = event.clientX;
    const found = await this.#near(event);
    if (this.#pressedAt === event.clientX) this.#player.seek(found?.tick ?? this.#tickAt(event.clientX));
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (!this.#lanes.hasPointerCapture(event.pointerId)) {
      this.#hover = event;
      this.#showTooltip();
    } else if (this.#pressedAt === undefined || Math.abs(event.clientX - this.#pressedAt) > snapPixels / 2) {
      this.#pressedAt = undefined;
      this.#endHover();
      this.#player.seek(this.#tickAt(event.clientX));
    }
  }

  #endHover() {
    this.#hover = undefined;
    byId("tooltip").hidden = true;
  }

  /** Asks about one place at a time, and then about the latest. */
  async #showTooltip() {
    const hover = this.#hover;
    if (this.#asking || !hover) return;
    this.#asking = true;
    const found = await this.#near(hover).catch(() => null); // the player tells of a server that has gone
    this.#asking = false;
    const tooltip = byId("tooltip");
    tooltip.hidden = !found || !this.#hover;
    if (found) {
      tooltip.replaceChildren(make("small", `tick ${found.tick}`), ...found.lines.map((line) => make("div", line)));
      const { left, width } = this.#lanes.getBoundingClientRect();
      tooltip.style.left = `${Math.max(Math.min(hover.clientX - left - tooltip.offsetWidth / 2, width - tooltip.offsetWidth), 0)}px`;
    }
    if (this.#hover !== hover) this.#showTooltip();
  }
}
