// What the page itself says: the status line, and the notice that covers the game.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/**
 * @param {string} heading
 * @param {{advice?: string, detail?: string, progress?: number, buttons?: [string, () => void][]}} more
 *   progress is from 0 to 1, or NaN if the end is not known
 */
export function showNotice(heading, { advice = "", detail = "", progress, buttons = [] } = {}) {
  write("heading", heading);
  write("advice", advice);
  write("problem", detail);
  const bar = element("progress");
  bar.hidden = progress === undefined;
  if (Number.isFinite(progress)) bar.setAttribute("value", String(progress));
  else bar.removeAttribute("value");
  const made = buttons.map(([textContent, onclick]) => Object.assign(document.createElement("button"), { textContent, onclick }));
  element("buttons").replaceChildren(...made);
  element("notice").hidden = false;
  element("game").inert = true;
  element("notice").focus(); // not a button, which a key of the game's would press
}

export function hideNotice() {
  element("notice").hidden = true;
  element("game").inert = false;
}

export const noticeIsUp = () => !element("notice").hidden;
