import { get, post } from "./api.js";
import { byId, make, typed, whileBusy, write } from "./dom.js";

/**
 * @import { Player } from "./player.js"
 * @typedef {{name: string, ended: string, ticks: number}} Take
 */

/**
 * Wires up the dialog that brings back play that was dropped, or left by another viewer.
 * @param {Player} player
 */
export function offerEarlierPlay(player) {
  const dialog = typed("earlier", HTMLDialogElement);
  const error = byId("earlier-error");

  /** @param {Take} take */
  const row = ({ name, ended, ticks }) => {
    const seconds = Math.round(ticks / player.tickRate);
    const length = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    const when = new Date(ended).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
    const [item, button] = [make("li"), make("button", "Open")];
    Object.assign(button, { type: "button", ariaLabel: `Open the play of ${when}` });
    button.onclick = () =>
      whileBusy(dialog, button, "Opening…", error, async () => {
        await post("restore", { name });
        dialog.close();
        player.play(false);
      });
    item.append(make("span", when), make("span", `${length} · ${ticks} ticks`, "hint"), button);
    return item;
  };

  byId("earlier-open").onclick = async () => {
    player.play(false);
    write(error, "");
    try {
      /** @type {Take[]} */
      const takes = await get("earlier");
      byId("earlier-list").replaceChildren(...takes.map(row));
    } catch (failure) {
      write(error, /** @type {Error} */ (failure).message);
    }
    dialog.showModal();
  };
}
