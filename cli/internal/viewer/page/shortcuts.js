import { byId } from "./dom.js";
import { isTyping } from "./lib/keys.js";

/**
 * @import { Player } from "./player.js"
 * @import { Timeline } from "./timeline.js"
 */

/**
 * Gives the viewer the keys that the game has not taken. Call it after the game's keys are listened for.
 * @param {Player} player
 * @param {Timeline} timeline
 */
export function listenForShortcuts(player, timeline) {
  const stride = (/** @type {KeyboardEvent} */ event) => (event.shiftKey ? Math.ceil(player.tickRate) : 1);
  /** @type {Record<string, (event: KeyboardEvent) => void>} */
  const actions = {
    " ": (event) => event.repeat || byId("play").click(),
    Escape: () => player.play(false),
    ArrowLeft: (event) => player.step(-stride(event)),
    ArrowRight: (event) => player.step(stride(event)),
    Home: () => byId("to-start").click(),
    End: () => byId("to-end").click(),
    "-": () => timeline.changeSpeed(-1),
    "=": () => timeline.changeSpeed(1),
    o: () => byId("orbit").click(),
    "/": () => byId("filter").focus(),
    "?": () => byId("help-open").click(),
  };
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
    if (event.ctrlKey || event.metaKey || event.altKey) {
      if (event.key !== "s" || event.altKey) return;
      event.preventDefault();
      byId("save-open").click();
    } else if (isTyping(event)) {
      if (event.key === "Escape") byId("world").focus();
    } else if (Object.hasOwn(actions, event.key) && !pressesControl(event) && !steersByHabit(event, player)) {
      event.preventDefault();
      actions[event.key](event);
    }
  });
}

/** @param {KeyboardEvent} event */
function pressesControl({ key, target }) {
  return key === " " && target instanceof Element && target.matches("button, summary");
}

/**
 * An arrow pressed by accident must not stop a game that has no use for it.
 * @param {KeyboardEvent} event
 * @param {Player} player
 */
function steersByHabit({ key }, player) {
  return player.playing && player.frame?.live && key.startsWith("Arrow");
}
