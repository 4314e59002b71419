import { get } from "./api.js";
import { byId, typed, write } from "./dom.js";
import { refresher } from "./refresh.js";

/**
 * @import { Frame } from "./api.js"
 * @import { Player } from "./player.js"
 */

/** The ids that exist at the current tick. */
export class Entities {
  #player;
  #list = typed("entities", HTMLSelectElement);
  #filter = typed("filter", HTMLInputElement);
  #loaded = "";
  #listed = "";
  #load = refresher(async () => this.#fill(await get("entities", { filter: this.#filter.value })));

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    this.#filter.oninput = this.#load;
    this.#filter.onkeydown = (event) => {
      if (!["Enter", "ArrowDown"].includes(event.key) || this.#list.length === 0) return;
      event.preventDefault();
      player.select(this.#list.options[0].value);
      this.#list.focus();
    };
    this.#list.onchange = () => player.select(this.#list.value);
    this.#list.onclick = () => {
      if (player.playing) byId("world").focus(); // the keys go back to the game
    };
  }

  /** @param {Frame} frame */
  show(frame) {
    const version = [frame.revision, frame.tick].join();
    if (version !== this.#loaded) this.#load();
    this.#loaded = version;
    this.#mark();
  }

  /** @param {{ids: string[], total: number}} found */
  #fill({ ids, total }) {
    write(byId("entity-count"), ids.length < total ? `${ids.length} of ${total}` : String(total));
    const listed = JSON.stringify(ids);
    if (listed === this.#listed) return;
    this.#listed = listed;
    const scrolled = this.#list.scrollTop;
    this.#list.replaceChildren(...ids.map((id) => new Option(id, id)));
    this.#mark();
    this.#list.scrollTop = scrolled;
  }

  #mark() {
    const id = this.#player.selected ?? "";
    if (this.#list.value !== id) this.#list.value = id;
  }
}
