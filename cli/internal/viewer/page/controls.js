import { byId, make } from "./dom.js";
import { listen } from "./lib/keys.js";
import { nameOf } from "./lib/mouse.js";

/**
 * @import { Frame, Info } from "./api.js"
 * @import { Player } from "./player.js"
 */

/** @type {Record<string, string>} */
const arrows = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

/** @param {string} code */
const capOf = (code) => (Object.hasOwn(arrows, code) ? arrows[code] : code.replace(/^(Key|Digit)/, ""));

/**
 * Lists the scene's controls for a start screen.
 * @param {Info} info
 */
export function controlsOf({ bindings, pointerRules }) {
  const actions = Map.groupBy(Object.keys(bindings), (code) => bindings[code]);
  const keys = [...actions].map(([does, codes]) => ({ keys: codes.map(capOf).join(" "), does }));
  return keys.concat(pointerRules.map((rule) => ({ keys: nameOf(rule), does: rule.command })));
}

/** The game's keys. They are taken only during live play; at other times they are the viewer's. */
export class Controls {
  /** @type {Record<string, string>} */
  #taken = {};
  /** @type {Map<string, HTMLElement>} */
  #caps = new Map();
  #shown = "";

  /** @param {Player} player */
  constructor(player) {
    const onKey = (/** @type {string} */ code, /** @type {boolean} */ down) => {
      if (player.frame?.live) player.key(code, down);
      this.#caps.get(code)?.classList.toggle("down", down);
    };
    listen(this.#taken, onKey, () => {
      player.releaseKeys();
      for (const cap of this.#caps.values()) cap.classList.remove("down");
    });
  }

  /**
   * @param {Frame} frame
   * @param {Info} info
   * @param {boolean} playing
   */
  show({ live }, { bindings, pointerRules }, playing) {
    const active = live && playing;
    const version = JSON.stringify([live, active, bindings, pointerRules]);
    if (version === this.#shown) return;
    this.#shown = version;
    for (const code of Object.keys(this.#taken)) delete this.#taken[code];
    if (active) Object.assign(this.#taken, bindings);

    const list = byId("bindings");
    list.hidden = !live;
    list.classList.toggle("active", active);
    this.#caps.clear();
    const actions = Map.groupBy(Object.keys(bindings), (code) => bindings[code]);
    list.replaceChildren(...[...actions].map(([action, codes]) => this.#item(action, codes)));
    for (const rule of pointerRules) list.appendChild(make("li")).append(make("kbd", nameOf(rule)), make("span", rule.command));
  }

  /**
   * @param {string} action
   * @param {string[]} codes
   */
  #item(action, codes) {
    const item = make("li");
    for (const code of codes) {
      const cap = make("kbd", capOf(code));
      this.#caps.set(code, item.appendChild(cap));
    }
    item.append(make("span", action));
    return item;
  }
}
