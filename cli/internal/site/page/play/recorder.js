// The Record button of a solo game.

import { element, hideNotice, showNotice } from "./notice.js";

/** @import { World } from "../molen.js" */

export class Recorder {
  running = false;
  #always;
  #button = element("record");
  /** @type {World | undefined} */
  #world;

  /** @param {boolean} always whether to record each game from its start */
  constructor(always) {
    this.#always = always;
    this.#button.addEventListener("click", () => this.#toggle());
  }

  /** @param {World} world */
  follow(world) {
    this.#world = world;
    this.#button.hidden = false;
    if (this.#always) this.#toggle();
  }

  /** Downloads what is being recorded. */
  finish() {
    if (this.running) this.#toggle();
  }

  #toggle() {
    const world = /** @type {World} */ (this.#world);
    this.#button.blur(); // or Space would press it again
    try {
      if (this.running) {
        this.running = false;
        offer(world.stopRecording(), `${world.name}.mrec`);
      } else {
        world.record();
        this.running = true;
      }
    } catch (error) {
      showNotice("This game cannot be recorded", { detail: /** @type {Error} */ (error).message, buttons: [["Play on", hideNotice]] });
    }
    this.#button.textContent = this.running ? "Stop and download" : "Record";
  }
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {string} name
 */
function offer(bytes, name) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
