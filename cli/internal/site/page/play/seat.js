// Remembers a tab's place in a match.
//
// The place is in localStorage, so that it outlives the tab, and its name is in sessionStorage, so
// that a reload finds it. A duplicated tab copies that name. So a tab holds a lock on its place,
// and one that cannot get the lock is a newcomer.

import { namesIn, recall, site, store } from "./storage.js";

/** @import { JoinOptions } from "../molen.js" */
/**
 * @typedef {object} Place
 * @property {string} [returnKey]
 * @property {string[]} [seats]
 * @property {boolean} [started] the match has
 * @property {boolean} [again] the player has left it for the next
 */

const PREFIX = "molen seat ";
const KEPT_MS = 5 * 60_000; // as long as the room keeps a seat
const FORGOTTEN_MS = 24 * 3_600_000;
const UNLOCK_MS = 1000; // for the page before a reload to go
const HEARTBEAT_MS = 70_000; // a hidden tab's timers may run once a minute

export class Seat {
  /** @type {Place} */
  place = {};
  #room;
  #name = "";
  /** @type {(() => void) | undefined} */
  #unlock;

  /** @param {JoinOptions} room */
  constructor({ relay, room, seats, localPlayers }) {
    this.#room = PREFIX + JSON.stringify([site(), relay, room, seats, localPlayers]);
  }

  /**
   * Takes this tab's place, or one that a closed tab has left, or a new one.
   * @param {(seats: string[]) => Promise<boolean>} wantsBack asks the player about a closed tab's
   */
  async take(wantsBack) {
    for (const name of namesIn("localStorage", PREFIX)) {
      if (ageOf(name) > FORGOTTEN_MS) store("localStorage", name, undefined);
    }
    const own = this.#name || recall("sessionStorage", this.#room);
    if (own && (await this.#lock(own, UNLOCK_MS))) return this.#adopt(own);
    for (const name of namesIn("localStorage", this.#room)) {
      const { started, seats } = recall("localStorage", name) ?? {};
      if (!started || ageOf(name) > KEPT_MS || !(await this.#lock(name, 0))) continue;
      this.#unlock?.(); // its own tab may return while the player thinks
      if ((await wantsBack(seats)) && (await this.#lock(name, UNLOCK_MS))) return this.#adopt(name);
    }
    const name = `${this.#room} ${Math.random()}`;
    await this.#lock(name, 0);
    this.place = {};
    this.#adopt(name);
  }

  /** @param {Place} place */
  remember(place, open = true) {
    this.place = place;
    if (this.#unlock) store("localStorage", this.#name, { ...place, open, at: Date.now() });
  }

  /** Lets the next page have the place. A page that holds a lock cannot enter the back/forward cache. */
  release() {
    this.remember(this.place, false);
    this.#unlock?.();
  }

  /** @param {string} name */
  #adopt(name) {
    this.#name = name;
    store("sessionStorage", this.#room, name);
    this.remember(recall("localStorage", name) ?? this.place);
  }

  /**
   * @param {string} name
   * @param {number} patienceMs
   * @returns {Promise<boolean>}
   */
  #lock(name, patienceMs) {
    return new Promise((resolve) => {
      const hold = () =>
        new Promise((release) => {
          this.#unlock = () => {
            this.#unlock = undefined;
            release(undefined);
          };
          resolve(true);
        });
      // A page without HTTPS has no locks, and goes by when the place was last written.
      const guess = () => (recall("localStorage", name)?.open && ageOf(name) < HEARTBEAT_MS ? resolve(false) : hold());
      if (!navigator.locks) return void guess();
      const options = patienceMs ? { signal: AbortSignal.timeout(patienceMs) } : { ifAvailable: true };
      navigator.locks
        .request(name, options, (lock) => (lock ? hold() : resolve(false)))
        .catch((error) => (error.name === "SecurityError" ? guess() : resolve(false)));
    });
  }
}

/** @param {string} name */
const ageOf = (name) => Date.now() - (recall("localStorage", name)?.at ?? 0);
