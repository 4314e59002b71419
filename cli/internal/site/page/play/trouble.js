// Puts failures in a player's words. molen gives its errors as text, so that is what tells them apart.

/** @typedef {"retry" | "reload" | "watch" | "anew" | "restart" | "plain"} Remedy */

/** A failure, with what can be done about it. */
export class Trouble extends Error {
  /**
   * @param {string} heading
   * @param {string} advice
   * @param {Remedy[]} remedies
   * @param {unknown} [cause] for the game's maker
   */
  constructor(heading, advice, remedies, cause) {
    super(heading);
    this.advice = advice;
    this.remedies = remedies;
    this.detail = cause === undefined ? "" : textOf(cause);
  }
}

/** @param {unknown} error */
const textOf = (error) => (error instanceof Error ? error.message : String(error));

/** @type {(error: unknown) => boolean} */
export const matchIsGone = (error) => /the room says: the match is (gone|over)/.test(textOf(error));
/** @type {(error: unknown) => boolean} */
export const seatIsTaken = (error) => /the room says: seat .* is taken/.test(textOf(error));
/** @type {(error: unknown) => boolean} */
export const neverOpened = (error) => /^no relay answers.*does not say why/.test(textOf(error));

/** @type {[RegExp, string, string, Remedy[]][]} the first that fits is taken */
const inRooms = [
  [/says: the match is gone/, "This match is gone", "It has ended, or the game's server was restarted.", ["anew"]],
  [/says: the match is over/, "The match is over", "Its players have left.", ["anew"]],
  [/says: this peer's game differs/, "This is another version of the game", "The room's players have a different one. Everyone should reload the page.", ["reload"]],
  [/says: this peer speaks protocol/, "The server has another version", "Reload the page. If that does not help, the game's maker must update the server.", ["reload"]],
  [/says: the room is full: (it takes|too many)/, "The room is full", "It takes nobody else just now.", ["retry"]],
  [/says: the room is full/, "The room is full", "Every seat is taken, or kept for a player who may come back.", ["watch", "retry"]],
  [/says: seat .* is taken|another holds some/, "That seat is taken", "Someone is playing in it, perhaps you in another tab.", ["watch", "retry"]],
  [/says: there is no seat/, "The room has no such seat", "Check the address that you were given.", ["plain", "watch"]],
  [/come back on another connection/, "You are playing in another tab", "The match goes on there.", ["watch"]],
  [/says: this peer is only allowed to watch/, "Your ticket is for watching", "It gives no seat in this match.", ["watch"]],
  [/says: it is too late to join/, "It is too late to join", "Try again when this match is over.", ["retry"]],
  [/says: nothing was heard/, "You were away too long", "The match went on without you.", ["retry"]],
  [/the relay is full/, "The server is full", "Try again in a little while.", ["retry"]],
  [/the relay (is shutting|shut) down/, "The server was stopped", "The match has ended. Try again when the server is back.", ["retry"]],
  [/the relay refused.*(ticket|token)|says: (this peer is only allowed|the terms granted)/, "Your ticket was not accepted", "It may be missing, too old or for another match. Ask for a new link to the game.", ["retry", "anew"]],
  [/cannot open a WebSocket|^the relay is "|^a relay's URL/, "The server's address does not work", "It must start with wss://, or with ws:// on a page without HTTPS. Tell the game's maker.", ["retry"]],
  [/no answer in|was silent for|named no terms within/, "The server does not answer", "It may be overloaded, or your connection may be down.", ["retry"]],
  [/^no relay answers/, "The server cannot be reached", "It may not be running, or you may be offline.", ["retry"]],
  [/connection to the relay was lost/, "The connection was lost", "The server may have stopped, or you may be offline. If the match goes on, you can rejoin it.", ["retry"]],
  [/the room says|the relay refused/, "The server turned you away", "Its reason is below.", ["retry", "watch"]],
];

/**
 * @param {unknown} error
 * @param {boolean} inRoom
 */
export function explain(error, inRoom) {
  if (error instanceof Trouble) return error;
  const known = inRoom && inRooms.find(([pattern]) => pattern.test(textOf(error)));
  if (known) return new Trouble(known[1], known[2], known[3], error);
  const advice = "Something went wrong in it. Its maker will want to see the text below.";
  return new Trouble("The game has stopped", advice, [inRoom ? "anew" : "restart"], error);
}
