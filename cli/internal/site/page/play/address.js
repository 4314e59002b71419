// What the address's fragment asks for. A fragment is never sent to the web server, so it may hold a ticket.

import { Trouble } from "./trouble.js";

/** @import { JoinOptions } from "../molen.js" */
/** @typedef {{room?: JoinOptions, localPlayers?: number, record: boolean}} Request */

/**
 * @param {string} fragment
 * @param {Partial<JoinOptions>} exported what room.json says
 * @returns {Request}
 */
export function readAddress(fragment, exported) {
  const asked = new URLSearchParams(fragment.replace(/^#/, ""));
  const local = asked.get("local");
  if (local !== null && !/^[1-9]\d*$/.test(local)) throw mistake(`It has local=${local}; expected a number of players, such as local=2.`);
  const localPlayers = local === null ? undefined : Number(local);
  const record = flag(asked, "record");
  const spectator = flag(asked, "spectator");
  const relay = asked.get("relay") ?? exported.relay;
  const room = asked.get("room") ?? exported.room;
  if (!room && spectator) throw mistake("It asks to watch, and names no room. Add &room=NAME to it.");
  if (!room) return { localPlayers, record };
  if (!relay) throw mistake(`The room "${room}" needs a relay. Add &relay=URL to the address, or export the game with --relay.`);
  const place = spectator ? { spectator } : { localPlayers, seats: asked.get("seat") ? asked.getAll("seat") : undefined };
  return { room: { ...exported, relay, room, token: asked.get("token") ?? "", ...place }, record };
}

/** @param {string} fragment */
export function withSpectator(fragment) {
  const others = fragment.replace(/^#/, "").split("&").filter((part) => part && part.split("=")[0] !== "spectator");
  return `#${[...others, "spectator"].join("&")}`;
}

/**
 * Rooms are numbered, so that players who move on from one meet in the next.
 * @param {string} fragment
 * @param {string} room
 */
export function inNextRoom(fragment, room) {
  const asked = new URLSearchParams(fragment.replace(/^#/, ""));
  const [, name = room, number = 1] = /^(.*)-(\d{1,9})$/.exec(room) ?? [];
  asked.set("room", `${name}-${Number(number) + 1}`);
  return `#${asked}`;
}

/**
 * @param {URLSearchParams} asked
 * @param {string} name
 */
function flag(asked, name) {
  const given = asked.get(name) ?? "false";
  if (/^(|true|1|yes|on)$/i.test(given)) return true;
  if (/^(false|0|no|off)$/i.test(given)) return false;
  throw mistake(`It has ${name}=${given}; expected true or false.`);
}

/** @param {string} advice */
const mistake = (advice) => new Trouble("The address has a mistake", advice, ["plain"]);
