import { post } from "./api.js";
import { byId, typed, write } from "./dom.js";
import { notify } from "./notices.js";

/** @import { Player } from "./player.js" */

/**
 * Wires up the dialog that saves the run.
 * @param {Player} player
 * @param {() => string} suggestName
 */
export function offerSave(player, suggestName) {
  const dialog = typed("save", HTMLDialogElement);
  const form = typed("save-form", HTMLFormElement);
  const name = typed("save-name", HTMLInputElement);
  byId("save-open").onclick = () => {
    player.play(false);
    name.value = suggestName();
    write(byId("save-error"), "");
    dialog.showModal();
    name.select();
  };
  byId("save-cancel").onclick = () => dialog.close();
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      const { path } = await post("save", { name: name.value, format: new FormData(form).get("format") });
      dialog.close();
      notify(`Saved ${path}`);
    } catch (error) {
      write(byId("save-error"), /** @type {Error} */ (error).message);
    }
  };
}
