/** @import { HudControl } from "./hud.js" */

/**
 * @param {string} tag
 * @param {string} className
 */
export function make(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/**
 * Leaves the same text alone, or a screen reader would say it again.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {HudControl[]} controls */
export function controlList(controls) {
  const list = make("dl", "hud-controls");
  for (const { keys, does } of controls) {
    const row = make("div", "");
    row.append(make("dt", "", keys), make("dd", "", does));
    list.append(row);
  }
  return list;
}
