// Says how a match stands.

/** @import { MatchStatus, Roster } from "../molen.js" */

const STALL_MS = 2000;
const list = new Intl.ListFormat("en");

/**
 * Returns what a player should know, or "" if all is well.
 * @param {MatchStatus} status
 * @param {Roster} roster
 * @param {number} stillMs since a tick was last confirmed
 * @param {boolean} ended the game shows its ending
 */
export function describe(status, { present, absent, lagging, missing }, stillMs, ended) {
  if (!status.connected) return "The connection was lost. Reconnecting…";
  if (!status.playing) {
    const admitted = status.seat === "" ? present.length + absent.length > 0 : present.includes(status.seat);
    return admitted && missing > 0 && status.confirmed === 0 ? `Waiting for ${missing} more ${missing === 1 ? "player" : "players"}` : "Joining…";
  }
  const slow = lagging.filter((seat) => seat !== status.seat);
  const notes = [];
  if (stillMs > STALL_MS && present.length > 0) notes.push("The match has stalled. Waiting for the server…");
  if (absent.length > 0) notes.push(`${list.format(absent)} ${absent.length === 1 ? "has" : "have"} left${ended ? ", perhaps for the next match" : ""}.`);
  if (slow.length > 0) notes.push(`${list.format(slow)} ${slow.length === 1 ? "is" : "are"} lagging.`);
  if (slow.length < lagging.length) notes.push("You are lagging.");
  if (status.disputed) notes.push("The players' games differ, so the others may see another result.");
  return notes.join(" ");
}

/** @param {string[]} seats */
export const nameSeats = (seats) => list.format(seats);
