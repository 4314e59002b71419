// Plays in a relay's room, one match after another.

import { inNextRoom } from "./address.js";
import { element, hideNotice, showNotice, write } from "./notice.js";
import { Seat } from "./seat.js";
import { describe, nameSeats } from "./status.js";
import { matchIsGone, neverOpened, seatIsTaken, Trouble } from "./trouble.js";

/** @import { Game, JoinOptions, Match, Molen } from "../molen.js" */
/** @import { Screen } from "./screen.js" */

const REPORT_MS = 250;
const PROBE_MS = 3000;
const PATIENCE_MS = 10_000; // with players who stay in the last match

export class Room {
  #molen;
  #game;
  #options;
  #screen;
  #seat;
  /** @type {Match | undefined} */
  #match;

  /**
   * @param {Molen} molen
   * @param {Game} game
   * @param {JoinOptions} options
   * @param {Screen} screen
   */
  constructor(molen, game, options, screen) {
    this.#molen = molen;
    this.#game = game;
    this.#options = options;
    this.#screen = screen;
    this.#seat = new Seat(options);
  }

  /** Has the next page join as a newcomer. */
  forget() {
    this.#seat.remember({});
  }

  /** Ends only by failing. */
  async play() {
    /** @type {Promise<unknown> | undefined} set while the page is away */
    let back;
    addEventListener("pagehide", () => {
      back = new Promise((resolve) => addEventListener("pageshow", resolve, { once: true }));
      this.#match?.disconnect();
      this.#seat.release();
      this.#screen.stop();
    });
    await this.#takeSeat();
    for (;;) {
      try {
        await this.#playMatch();
      } catch (error) {
        if (!back && !this.#mend(error)) throw await this.#diagnose(error);
      }
      if (!back) continue;
      // What follows runs only if Back brings the page out of the browser's cache.
      await back;
      back = undefined;
      await this.#takeSeat();
    }
  }

  async #takeSeat() {
    if (!this.#options.spectator) await this.#seat.take(askToRejoin);
  }

  // A ticket names its room, so the next match is in the same one. A player who wants it gives
  // up the seat, and watches until the room closes behind the last player.
  async #playMatch() {
    const { returnKey, seats = this.#options.seats, again } = this.#seat.place;
    const place = again ? { spectator: true, seats: undefined, localPlayers: undefined } : { seats };
    if (!again) showNotice(returnKey ? "Rejoining the match…" : "Connecting…", { progress: Number.NaN });
    const options = { ...this.#screen.options, ...this.#options, ...place, returnKey, keepSeats: true };
    const match = await this.#molen.join(this.#game, options);
    this.#match = match;
    try {
      hideNotice();
      const seated = !again && !this.#options.spectator;
      this.#screen.hud.offerAgain(seated ? "Play again" : "", again ? "Waiting for the others to play again…" : "");
      const wantsAgain = await this.#screen.play(match, this.#pace(match), { inBackground: true });
      if (wantsAgain) this.#seat.remember({ ...this.#seat.place, again: true });
    } catch (error) {
      match.disconnect(); // so that the seat is kept
      throw error;
    } finally {
      this.#match = undefined;
      match.free();
    }
  }

  /** @param {Match} match */
  #pace(match) {
    const budget = { maxTicks: Math.ceil(match.tickRate / 4) + 1 }; // a match drops no lag, so even slow frames must keep up
    const { again } = this.#seat.place;
    let confirmed = -1;
    let movedAt = 0;
    let reportAt = 0;
    let offerAt = performance.now() + PATIENCE_MS;
    return () => {
      const status = match.advance(document.hidden ? undefined : budget);
      const now = performance.now();
      if (status.confirmed !== confirmed || !status.playing) movedAt = now;
      confirmed = status.confirmed;
      if (now < reportAt) return;
      reportAt = now + REPORT_MS;
      const roster = match.roster();
      const seats = match.players.map((player) => player.seat);
      if (status.seat && roster.returnKey) {
        const started = status.playing || (this.#seat.place.started && roster.returnKey === this.#seat.place.returnKey);
        this.#seat.remember({ returnKey: roster.returnKey, seats, started });
      }
      const who = status.seat ? `You are ${nameSeats(seats)}` : "Watching";
      const joining = !status.seat && !again && !this.#options.spectator;
      write("status", joining ? "" : `${who}${status.playing && status.connected ? ` · ${status.roundTripMs} ms` : ""}`);
      element("game").classList.toggle("lobby", !status.playing && status.confirmed === 0);
      const next = again && status.playing && status.connected;
      write("news", next ? waitingFor(roster.present) : describe(status, roster, now - movedAt, this.#screen.hud.ending !== undefined));
      if (!next || roster.present.length === 0 || now < offerAt) return;
      offerAt = Number.POSITIVE_INFINITY;
      this.#offerWaysOn(roster.present, () => {
        offerAt = performance.now() + 3 * PATIENCE_MS;
        hideNotice();
      });
    };
  }

  /**
   * @param {string[]} staying the seats that keep the last match open
   * @param {() => void} wait
   */
  #offerWaysOn(staying, wait) {
    const goBack = () => {
      this.#seat.remember({ ...this.#seat.place, again: false });
      this.#screen.stop();
    };
    /** @type {[string, () => void][]} */
    const buttons = [
      ["Keep waiting", wait],
      ["Take my seat back", goBack],
    ];
    let advice = "The next match here opens when every player has left this one. A bot must be stopped by whoever runs it.";
    if (!this.#options.token) { // a ticket is for one room
      buttons.push(["Move to a new room", () => location.assign(inNextRoom(location.hash, this.#options.room))]);
      advice += " In a new room, send the page's address to those you want to play with.";
    }
    showNotice(`${nameSeats(staying)} ${staying.length === 1 ? "is" : "are"} still in the last match`, { advice, buttons });
  }

  /**
   * Returns whether to join once more, as nothing is lost by that.
   * @param {unknown} error
   */
  #mend(error) {
    const { returnKey, seats, started, again } = this.#seat.place;
    if (matchIsGone(error) && returnKey && (again || !started)) this.#seat.remember({ seats });
    else if (seatIsTaken(error) && seats && !started) this.#seat.remember({});
    else return false;
    return true;
  }

  /**
   * A browser does not say why a socket failed to open, but does say whether a server is there.
   * @param {unknown} error
   */
  async #diagnose(error) {
    if (!neverOpened(error)) return error;
    const health = `${this.#options.relay.replace(/^ws/, "http").replace(/\/+$/, "")}/healthz`;
    const answer = await fetch(health, { mode: "no-cors", cache: "no-store", signal: AbortSignal.timeout(PROBE_MS) }).catch(() => undefined);
    if (!answer) return error;
    const advice = `It answers, but does not let this page in. The game's maker should check that the relay is running and allows ${location.origin}.`;
    return new Trouble("The server refuses this page", advice, ["retry"], error);
  }
}

/** @param {string[]} seats */
const waitingFor = (seats) => (seats.length > 0 ? `Waiting for ${nameSeats(seats)} to play again` : "The next match opens within 30 seconds");

/**
 * @param {string[]} seats
 * @returns {Promise<boolean>}
 */
function askToRejoin(seats) {
  return new Promise((resolve) =>
    showNotice("You left a match here", {
      advice: `You were ${nameSeats(seats)}.`,
      buttons: [
        ["Rejoin", () => resolve(true)],
        ["Join as a new player", () => resolve(false)],
      ],
    }),
  );
}
