import { byId, make, write } from "./dom.js";

/**
 * @import { Difference, Frame, Info } from "./api.js"
 * @import { Player } from "./player.js"
 */

/** The panel at the top of the page that says why a run fails, with the lines of source. */
export class Failure {
  #player;
  #shown = "";

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
  }

  /**
   * @param {Frame} frame
   * @param {Info} info
   */
  show(frame, { difference, passes }) {
    byId("failure").hidden = !difference;
    byId("passes").hidden = !passes || Boolean(frame.problems); // the verdict is of files that have changed since
    byId("fault").classList.toggle("told", Boolean(frame.fault && difference?.text.includes(frame.fault)));
    const version = JSON.stringify(difference) ?? "";
    if (version === this.#shown) return;
    this.#shown = version;
    if (difference) this.#fill(difference);
  }

  /** @param {Difference} difference */
  #fill({ tick, kind, headline, facts = [], source, entity, text }) {
    write(byId("failure-kind"), kind);
    write(byId("failure-headline"), headline);
    write(byId("report"), text);
    byId("failure-facts").replaceChildren(...facts.map((fact) => make("li", fact)));
    write(byId("failure-go"), `Go to tick ${tick}`);
    byId("failure-go").onclick = () => this.#player.seek(tick);
    if (entity) this.#player.select(entity);

    byId("source").hidden = !source;
    if (!source) return;
    write(byId("source-place"), `${source.file}:${source.line}`);
    const rows = source.lines.map((line, i) => {
      const row = make(source.first + i === source.line ? "mark" : "div", line);
      row.dataset.line = String(source.first + i);
      return row;
    });
    byId("source-lines").replaceChildren(...rows);
  }
}
