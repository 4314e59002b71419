// Text reaches the page only through textContent, so an id or a value is never read as markup.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function typed(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/** @param {string} id */
export const byId = (id) => typed(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 */
export function make(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/**
 * Leaves equal text alone, which keeps the user's selection of it.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} id of an SVG path
 * @param {string} outline
 */
export function trace(id, outline) {
  typed(id, SVGPathElement).setAttribute("d", outline);
}

/**
 * Returns a value short enough for a row. A tiny number never reads as zero.
 * @param {unknown} value
 * @returns {string}
 */
export function brief(value) {
  if (typeof value === "number" && !Number.isInteger(value)) {
    return Math.abs(value) < 0.001 ? value.toExponential(1) : String(Number(value.toFixed(3)));
  }
  const text = Array.isArray(value) ? `[${value.slice(0, 100).map(brief).join(", ")}]` : (JSON.stringify(value) ?? "absent");
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}

/**
 * Runs a dialog's work with its buttons disabled, and writes out the error if it fails.
 * @param {HTMLDialogElement} dialog
 * @param {HTMLElement} button the one that was pressed
 * @param {string} label what that says meanwhile
 * @param {HTMLElement} error
 * @param {() => Promise<void>} work
 */
export async function whileBusy(dialog, button, label, error, work) {
  const [usual, focused] = [button.textContent ?? "", document.activeElement];
  const setBusy = (/** @type {boolean} */ busy) => {
    for (const each of dialog.querySelectorAll("button")) each.disabled = busy;
    dialog.ariaBusy = String(busy);
    dialog.oncancel = busy ? (event) => event.preventDefault() : null;
    write(button, busy ? label : usual);
  };
  write(error, "");
  setBusy(true);
  await work().catch((failure) => write(error, failure.message));
  setBusy(false);
  if (dialog.open && focused instanceof HTMLElement) focused.focus();
}
