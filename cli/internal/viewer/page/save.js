import { get, post } from "./api.js";
import { byId, typed, whileBusy, write } from "./dom.js";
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
  form.onsubmit = (event) => {
    event.preventDefault();
    whileBusy(dialog, byId("save-submit"), "Saving…", byId("save-error"), async () => {
      const { path } = await post("save", { name: name.value, format: new FormData(form).get("format") });
      dialog.close();
      notify(`Saved ${path}`);
    });
  };
  byId("save-download").onclick = () =>
    whileBusy(dialog, byId("save-download"), "Recording…", byId("save-error"), async () => {
      const bytes = Uint8Array.from(atob(await get("download")), (character) => character.charCodeAt(0));
      const href = URL.createObjectURL(new Blob([bytes]));
      Object.assign(document.createElement("a"), { href, download: `${name.value || "play"}.mrec` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      dialog.close();
    });
}
