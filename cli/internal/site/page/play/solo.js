// Plays alone, one game after another, and carries the game over a reload.

import { hideNotice, noticeIsUp, write } from "./notice.js";
import { Recorder } from "./recorder.js";
import { recall, site, store } from "./storage.js";

/** @import { Game, Molen, World } from "../molen.js" */
/** @import { Request } from "./address.js" */
/** @import { Screen } from "./screen.js" */

const MAX_CATCH_UP = 5; // ticks in one frame

export class Solo {
  #load;
  #screen;
  #name;
  #recorder;
  /** @type {World | undefined} */
  #world;

  /**
   * @param {Molen} molen
   * @param {Game} game
   * @param {Request} request
   * @param {Screen} screen
   */
  constructor(molen, game, { localPlayers, record }, screen) {
    this.#load = () => molen.load(game, { ...screen.options, localPlayers });
    this.#screen = screen;
    this.#name = `molen play ${JSON.stringify([site(), localPlayers, game.seed])}`;
    this.#recorder = new Recorder(record);
  }

  /** Has the next page start a new game. */
  forget() {
    this.#world = undefined;
    store("sessionStorage", this.#name, undefined);
  }

  /** Ends only by failing. */
  async play() {
    document.addEventListener("visibilitychange", () => document.hidden && this.#save());
    addEventListener("pagehide", () => this.#save());
    addEventListener("beforeunload", (event) => {
      if (!this.#save() || this.#recorder.running) event.preventDefault(); // the browser asks the player
    });
    let world = this.#resume();
    hideNotice();
    this.#screen.askToStart(world);
    for (;;) {
      this.#world = world;
      this.#recorder.follow(world);
      await this.#screen.play(world, this.#pace(world));
      this.#recorder.finish();
      this.forget();
      world.free();
      write("news", "");
      world = this.#load();
    }
  }

  /** Returns the game as it was before a reload, or else a new one. */
  #resume() {
    const world = this.#load();
    const saved = recall("sessionStorage", this.#name);
    if (!saved) return world;
    try {
      if (saved.identity !== JSON.stringify(world.identity)) throw new Error("the game has changed");
      world.restore(saved.state, { resync: true });
      return world;
    } catch (error) {
      write("news", `This is a new game. The last one could not go on: ${/** @type {Error} */ (error).message}`);
      world.free();
      return this.#load();
    }
  }

  /** Returns false if leaving the page would lose play. */
  #save() {
    const world = this.#world;
    try {
      if (!world?.tick) return true;
      if (store("sessionStorage", this.#name, { identity: JSON.stringify(world.identity), state: world.save() })) return true;
    } catch {
      // Not every game can be saved.
    }
    store("sessionStorage", this.#name, undefined);
    return this.#screen.hud.ending !== undefined;
  }

  /** @param {World} world */
  #pace(world) {
    let last = performance.now();
    return () => {
      const now = performance.now();
      const seconds = (now - last) / 1000;
      last = now;
      if (this.#screen.hud.waiting || noticeIsUp()) return;
      write("news", "");
      world.advance(seconds, MAX_CATCH_UP);
    };
  }
}
