import { byId, make, write } from "./dom.js";

/**
 * @import { Field, Frame, Info } from "./api.js"
 * @import { Player } from "./player.js"
 * @import { Plot } from "./plot.js"
 */

/** The fields in which two runs differ at the current tick. */
export class Drift {
  #player;
  #plot;
  #listed = "";

  /**
   * @param {Player} player
   * @param {Plot} plot
   */
  constructor(player, plot) {
    this.#player = player;
    this.#plot = plot;
  }

  /**
   * @param {Frame} frame
   * @param {Info} info
   */
  show({ fields = [], other }, { runs }) {
    byId("drift").hidden = !runs;
    write(byId("drift-count"), other ? `${fields.length || "none"} at this tick` : "");
    for (const [i, id] of ["run-a", "run-b"].entries()) {
      byId(id).hidden = !runs;
      write(byId(id), runs?.[i] ?? "");
    }

    const listed = JSON.stringify(fields);
    if (listed === this.#listed) return;
    this.#listed = listed;
    byId("fields").replaceChildren(...fields.map((field) => this.#row(field)));
  }

  /** @param {Field} field */
  #row({ entity, path, a, b }) {
    const row = make("button");
    // Values are not rounded here: runs often part in the last digit.
    const exact = (/** @type {unknown} */ value) => JSON.stringify(value) ?? "absent";
    row.append(make("span", `${entity} ${path}`), make("span", exact(a), "a"), make("span", exact(b), "b"));
    row.title = `${entity} ${path}`;
    row.onclick = () => {
      if (!entity) return;
      this.#player.select(entity);
      if (typeof a === "number" || typeof b === "number") this.#plot.open(entity, path);
    };
    return row;
  }
}
