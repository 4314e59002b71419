import { brief, byId, make, write } from "./dom.js";

/**
 * @import { Entity } from "./api.js"
 * @import { Plot } from "./plot.js"
 * @typedef {{path: string, value: unknown}} Cell
 * @typedef {{label: string, cells: Cell[]}} Row
 */

const mostRows = 200; // of one component
const longestVector = 4;

/** The selected entity's components. Elements outlive a tick, so that they can be clicked during play. */
export class Inspector {
  #plot;
  #layout = "";
  /** @type {Map<string, HTMLElement>} */
  #cells = new Map();
  /** @type {Map<string, HTMLElement>} */
  #writers = new Map();
  /** @type {Set<string>} */
  #folded = new Set(["renderable"]);

  /** @param {Plot} plot */
  constructor(plot) {
    this.#plot = plot;
  }

  /**
   * @param {string | undefined} id
   * @param {Entity | undefined} entity
   */
  show(id, entity) {
    write(byId("entity-id"), entity?.id ?? id ?? "");
    const absent = id === undefined ? "Click an entity in the world or in the list." : "It does not exist at this tick.";
    write(byId("entity-hint"), entity ? "Click a number to plot it." : absent);
    const components = Object.entries(entity?.components ?? {}).map(([name, value]) => ({
      name,
      rows: [...rowsOf(value, name, name.length).take(mostRows + 1)],
    }));
    components.sort((a, b) => Number(b.name === "transform") - Number(a.name === "transform"));
    const layout = JSON.stringify([entity?.id, components], (key, value) => (key === "value" ? typeof value : value));
    if (layout !== this.#layout) {
      this.#layout = layout;
      this.#cells.clear();
      this.#writers.clear();
      byId("components").replaceChildren(...components.map(({ name, rows }) => this.#component(entity?.id ?? "", name, rows)));
    }
    if (!entity) return;
    const changed = new Set(entity.changed);
    for (const { name, rows } of components) {
      write(this.#writers.get(name) ?? make("small"), lastWrite(entity, name));
      for (const cell of rows.flatMap((row) => row.cells)) this.#fill(entity, cell, changed);
    }
  }

  /**
   * @param {Entity} entity
   * @param {Cell} cell
   * @param {Set<string>} changed
   */
  #fill(entity, { path, value }, changed) {
    const element = this.#cells.get(path);
    if (!element) return;
    write(element, brief(value));
    // A value that appeared whole is reported by its own path, not by its leaves'.
    const ancestors = [...path.matchAll(/[.[]|$/g)].map((match) => path.slice(0, match.index));
    element.classList.toggle("changed", ancestors.some((prefix) => changed.has(prefix)));
    element.title = `${typeof value === "number" ? `${path} = ${value}` : path}\n${lastWrite(entity, path)}`;
    if (typeof value !== "number") return;
    element.ariaPressed = String(this.#plot.field?.entity === entity.id && this.#plot.field.path === path);
  }

  /**
   * @param {string} id
   * @param {string} name
   * @param {Row[]} rows
   */
  #component(id, name, rows) {
    const [details, summary, writer] = [make("details"), make("summary", name), make("small")];
    details.open = !this.#folded.has(name);
    details.ontoggle = () => (details.open ? this.#folded.delete(name) : this.#folded.add(name));
    writer.title = "Who wrote it last";
    this.#writers.set(name, writer);
    summary.append(writer);
    details.append(summary);
    for (const { label, cells } of rows.slice(0, mostRows)) {
      const [row, values] = [make("div", "", "row"), make("span")];
      values.append(...cells.map((cell) => this.#cell(id, cell)));
      row.append(make("span", label), values);
      details.append(row);
    }
    if (rows.length > mostRows) details.append(make("p", `Only the first ${mostRows} rows are shown.`, "hint"));
    return details;
  }

  /**
   * @param {string} id
   * @param {Cell} cell
   */
  #cell(id, { path, value }) {
    const element = make(typeof value === "number" ? "button" : "span", "", "value");
    element.dataset.path = path;
    if (typeof value === "number") element.onclick = () => this.#plot.open(id, path);
    this.#cells.set(path, element);
    return element;
  }
}

/**
 * Says who last changed a component or a field.
 * @param {Entity} entity
 * @param {string} path
 */
function lastWrite(entity, path) {
  const wrote = entity.writers[path];
  return wrote?.writer ? `${wrote.writer} · tick ${wrote.tick}` : "";
}

/**
 * Flattens a value into rows: one for each leaf, or for each short vector.
 * @param {unknown} value
 * @param {string} path
 * @param {number} skip the length of the component's name, which labels leave out
 * @returns {Generator<Row, undefined, undefined>}
 */
function* rowsOf(value, path, skip) {
  const label = path.slice(skip).replace(/^\./, "");
  if (typeof value !== "object" || value === null || Object.keys(value).length === 0) {
    yield { label, cells: [{ path, value }] };
  } else if (Array.isArray(value) && value.length <= longestVector && value.every((item) => typeof item === "number")) {
    yield { label, cells: value.map((item, i) => ({ path: `${path}[${i}]`, value: item })) };
  } else {
    for (const [key, item] of Object.entries(value)) {
      yield* rowsOf(item, /^(0|[1-9]\d*)$/.test(key) ? `${path}[${key}]` : `${path}.${key}`, skip);
    }
  }
}
