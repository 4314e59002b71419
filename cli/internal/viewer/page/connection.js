import { get, post } from "./api.js";
import { byId, typed, write } from "./dom.js";

/**
 * @import { CutOff } from "./api.js"
 * @typedef {{playing: boolean, speed: number, selected?: string, plot?: {entity: string, path: string}}} Place
 */

const retryMs = 1000;

/** This tab's hold on the server, which serves one at a time, and what the page says when that is lost. */
export class Connection {
  id = crypto.randomUUID();
  lost = false;
  #dialog = typed("cut-off", HTMLDialogElement);
  #listening = new AbortController();
  #farewell = "";

  /** @returns {Promise<Place | null>} where the last page was, if there was one */
  async attach() {
    const { place } = await post("attach", { id: this.id });
    // A page that comes back from the browser's cache has missed everything since.
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
    addEventListener("pagehide", () => this.#listening.abort());
    byId("cut-off-action").onclick = () => location.reload();
    this.#dialog.oncancel = (event) => event.preventDefault();
    this.#dialog.onclose = () => this.#dialog.showModal();
    this.#awaitFarewell();
    return place;
  }

  /** @param {CutOff} error */
  lose(error) {
    if (this.lost) return;
    if (error.cause !== "tab") return this.#showStopped();
    this.#listening.abort();
    this.#show("In another tab", "The viewer is open in another tab", "One tab at a time runs the game. Nothing is lost.");
    byId("cut-off-action").hidden = false;
  }

  async #awaitFarewell() {
    try {
      const response = await fetch("api/farewell", { signal: this.#listening.signal });
      this.#farewell = await response.json();
      this.#showStopped();
    } catch {
      // The next frame finds out whether the server has gone.
    }
  }

  #showStopped() {
    if (!this.lost) this.#awaitReturn();
    const [heading, text] = this.#farewell
      ? ["molen view has stopped", this.#farewell]
      : ["molen view does not answer", "If it has ended, run it again, and look under Earlier play for what was not saved."];
    this.#show("Stopped", heading, text);
  }

  /** A viewer that starts at the same address gets this tab. */
  #awaitReturn() {
    setTimeout(() => get("info").then(() => location.reload(), () => this.#awaitReturn()), retryMs);
  }

  /**
   * @param {string} badge
   * @param {string} heading
   * @param {string} text
   */
  #show(badge, heading, text) {
    this.lost = true;
    write(byId("mode"), badge);
    byId("mode").classList.remove("live");
    byId("play").ariaPressed = "false";
    write(byId("cut-off-title"), heading);
    write(byId("cut-off-text"), text);
    if (!this.#dialog.open) this.#dialog.showModal();
  }
}
