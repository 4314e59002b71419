// Plays game.json: alone, or in the room that room.json and the address's fragment name.

import { readAddress, withSpectator } from "./play/address.js";
import { download } from "./play/download.js";
import { showNotice, write } from "./play/notice.js";
import { Room } from "./play/room.js";
import { Screen } from "./play/screen.js";
import { Solo } from "./play/solo.js";
import { explain } from "./play/trouble.js";

/** @import { Remedy } from "./play/trouble.js" */

/** @type {Room | Solo | undefined} */
let play;

// A reload loses nothing, so every remedy ends in one.
const reload = () => location.reload();
const startOver = () => {
  play?.forget();
  reload();
};

/** @type {Record<Remedy, [string, () => void]>} */
const remedies = {
  retry: ["Retry", reload],
  reload: ["Reload", reload],
  anew: ["New match", startOver],
  restart: ["Start again", startOver],
  watch: ["Watch", () => location.assign(withSpectator(location.hash))],
  plain: ["Open the plain address", () => location.assign(location.pathname + location.search)],
};

/**
 * @param {number} bytes
 * @param {number} total
 */
function showProgress(bytes, total) {
  const megabytes = (/** @type {number} */ n) => (n / 1e6).toFixed(1);
  showNotice("Loading…", { advice: `${megabytes(bytes)}${total ? ` of ${megabytes(total)}` : ""} MB`, progress: bytes / total });
}

addEventListener("hashchange", reload);
try {
  const screen = new Screen();
  const { molen, game, exported } = await download(showProgress);
  screen.useSounds(game.sounds ?? []);
  const request = readAddress(location.hash, exported);
  play = request.room ? new Room(molen, game, request.room, screen) : new Solo(molen, game, request, screen);
  await play.play();
} catch (error) {
  const trouble = explain(error, play instanceof Room);
  const watching = location.hash === withSpectator(location.hash);
  const useful = trouble.remedies.filter((remedy) => remedy !== "watch" || !watching);
  write("status", "");
  write("news", "");
  showNotice(trouble.message, { ...trouble, buttons: (useful.length > 0 ? useful : /** @type {const} */ (["retry"])).map((name) => remedies[name]) });
}
