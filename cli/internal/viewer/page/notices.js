import { CutOff } from "./api.js";
import { byId, make, write } from "./dom.js";

const mostShown = 3;

/**
 * Shows a message for long enough to read it, or until it is clicked.
 * @param {string} text
 */
export function notify(text) {
  const list = byId("notices");
  if (list.lastElementChild?.textContent === text) return;
  const notice = make("button", text);
  notice.onclick = () => notice.remove();
  setTimeout(() => notice.remove(), 5000 + 60 * text.length);
  list.append(notice);
  if (list.children.length > mostShown) list.firstElementChild?.remove();
}

/** @param {Error} error */
export function report(error) {
  if (!(error instanceof CutOff)) notify(error.message); // the connection tells of those
}

/**
 * Shows what is wrong for as long as it is.
 * @param {string[]} problems
 */
export function showProblems(problems) {
  write(byId("problems"), problems.join("\n\n"));
  byId("problems").hidden = problems.length === 0;
}
