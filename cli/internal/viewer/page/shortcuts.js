import { byId, typed } from "./dom.js";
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
    " ": (event) => {
      if (event.repeat) return;
      byId("play").click();
      if (player.playing && isTyping(event)) byId("world").focus(); // a list would keep the game's keys
    },
    Escape: () => player.play(false),
    ArrowLeft: (event) => player.step(-stride(event)),
    ArrowRight: (event) => player.step(stride(event)),
    Home: () => byId("to-start").click(),
    End: () => byId("to-end").click(),
    "-": () => timeline.changeSpeed(-1),
    "=": () => timeline.changeSpeed(1),
    n: () => byId("event-next").click(),
    p: () => byId("event-previous").click(),
    o: () => byId("orbit").click(),
    "/": () => byId("filter").focus(),
    "?": () => byId("help-open").click(),
  };
  offerHelp(player);
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
    if (event.key === "Escape" && document.querySelector(":popover-open")) return;
    if (event.ctrlKey || event.metaKey || event.altKey) {
      if (event.key !== "s" || event.altKey) return;
      event.preventDefault();
      byId("save-open").click();
    } else if (isTyping(event) && !passesThrough(event)) {
      if (event.key === "Escape") byId("world").focus();
    } else if (Object.hasOwn(actions, event.key) && !pressesControl(event) && !steersByHabit(event, player)) {
      event.preventDefault();
      actions[event.key](event);
    }
  });
}

/**
 * Play waits while the list of shortcuts is open.
 * @param {Player} player
 */
function offerHelp(player) {
  const dialog = typed("help", HTMLDialogElement);
  byId("help-open").onclick = () => {
    const wasPlaying = player.playing;
    player.play(false);
    dialog.onclose = () => player.play(wasPlaying);
    dialog.showModal();
  };
}

/**
 * Reports whether the focused control has no use for a key. Only Space opens a closed list, and
 * only for someone who has tabbed to it.
 * @param {KeyboardEvent} event
 */
function passesThrough({ key, target }) {
  if (!(target instanceof Element)) return false;
  if (key === " ") return target.matches("#entities, #tick");
  return target.matches("select, [type=checkbox]") && ["ArrowLeft", "ArrowRight", "/", "?"].includes(key);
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
