import { byId } from "./dom.js";

/**
 * Gives the keyboard back to the world after the mouse has used a control. Otherwise Space would
 * press that control again. Whoever reaches a control with Tab keeps the focus there.
 */
export function returnFocusAfterClicks() {
  let byMouse = false;
  addEventListener("pointerdown", () => (byMouse = true), true);
  addEventListener("keydown", () => (byMouse = false), true);
  /** @param {string} controls */
  const leave = (controls) => {
    const focused = document.activeElement;
    if (byMouse && focused?.matches(controls) && !focused.closest("dialog")) byId("world").focus();
  };
  // This comes before the control's own handler, so that a dialog also returns the focus to the world.
  addEventListener("click", () => leave("button, summary, [type=checkbox], [type=range]"), true);
  addEventListener("change", () => leave("select:not([size])"));
}
