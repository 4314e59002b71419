import { byId } from "./dom.js";

/**
 * @import { Drawing } from "./lib/draw.js"
 * @import { Player } from "./player.js"
 */

const longestClickPx = 4;

/**
 * Makes a click on the world pick an entity, and the Orbit button hand the camera to the pointer.
 * @param {Drawing} drawing
 * @param {Player} player
 */
export function listenToPointer(drawing, player) {
  const [world, orbit] = [byId("world"), byId("orbit")];
  let pressed = { x: 0, y: 0 };
  world.addEventListener("pointerdown", ({ x, y }) => {
    pressed = { x, y };
  });
  world.addEventListener("click", ({ x, y }) => {
    if (Math.hypot(x - pressed.x, y - pressed.y) <= longestClickPx) player.select(drawing.pick(x, y));
  });
  orbit.onclick = () => {
    const on = orbit.ariaPressed !== "true";
    orbit.ariaPressed = String(on);
    drawing.setOrbit(on);
  };
}
