import { byId } from "./dom.js";
import { listenToMouse, longestClickPx } from "./lib/mouse.js";

/**
 * @import { Drawing } from "./lib/draw.js"
 * @import { PointerRule } from "./lib/mouse.js"
 * @import { Player } from "./player.js"
 */

/**
 * Shares out the pointer. In live play the buttons that have rules are the game's, unless Alt is down.
 * Otherwise a click picks an entity, and the Orbit button hands the camera to the pointer.
 * @param {Drawing} drawing
 * @param {Player} player
 * @param {() => PointerRule[]} sceneRules
 */
export function listenToPointer(drawing, player, sceneRules) {
  const [world, orbit] = [byId("world"), byId("orbit")];
  const rules = (/** @type {MouseEvent} */ { altKey }) =>
    player.playing && player.frame?.live && orbit.ariaPressed !== "true" && !altKey ? sceneRules() : [];
  listenToMouse(world, drawing, rules, (gesture) => player.point(gesture));

  let pressed = { x: 0, y: 0, taken: false };
  world.addEventListener("pointerdown", (event) => {
    pressed = { x: event.x, y: event.y, taken: rules(event).some((rule) => rule.button === "left") };
  });
  world.addEventListener("click", ({ x, y }) => {
    if (!pressed.taken && Math.hypot(x - pressed.x, y - pressed.y) <= longestClickPx) player.select(drawing.pick(x, y));
  });
  orbit.onclick = () => {
    const on = orbit.ariaPressed !== "true";
    orbit.ariaPressed = String(on);
    drawing.setOrbit(on);
    player.releaseKeys(); // the game would not hear of a held button's release
  };
}
