/**
 * What the server answers.
 * @import { PlacedHud } from "./hudview.js"
 * @import { PropSet } from "./lib/draw.js"
 * @import { PointerRule } from "./lib/mouse.js"
 * @typedef {{name: string, kind: string, tickRate: number, bindings: Record<string, string>, runs?: string[],
 *   difference?: Difference, passes?: boolean, pointerRules: PointerRule[], canPlay: boolean, saveName: string}} Info
 * @typedef {{id: string, components: Record<string, unknown>, changed: string[],
 *   writers: Record<string, {writer: string, tick: number}>}} Entity
 * @typedef {{entity: string, path: string, a: unknown, b: unknown}} Field
 * @typedef {{type: string, source?: string, payload: unknown}} StepItem
 * @typedef {{tick: number, first: number, end: number, live: boolean, indexed: number, revision: number,
 *   set: PropSet, other?: PropSet, loading?: boolean, fields?: Field[], commands: StepItem[], events: StepItem[],
 *   hud?: PlacedHud, entity?: Entity, fault?: string, notices?: string[], problems?: string[], passed?: Step[]}} Frame
 * @typedef {{tick: number, commands?: StepItem[], events?: StepItem[]}} Step
 * @typedef {{first: number, end: number, commands: number[], events: number[], keyframes: number[], types: EventType[]}} Lanes
 * @typedef {{name: string, count: number, noisy: boolean}} EventType
 * @typedef {{tick: number, lines: string[]}} Finding
 * @typedef {{tick: number, kind: string, headline: string, facts?: string[], entity?: string, text: string,
 *   source?: {file: string, line: number, first: number, lines: string[]}}} Difference
 * @typedef {{ticks: number[], values: (number | null)[], other?: (number | null)[]}} Series
 */

/** The error of a page that the server no longer serves. Its cause is "tab" if another has taken its place. */
export class CutOff extends Error {}

/**
 * @param {string} route
 * @param {Record<string, string>} query
 */
export function get(route, query = {}) {
  return call(`${route}?${new URLSearchParams(query)}`, {});
}

/**
 * @param {string} route
 * @param {object} body
 */
export function post(route, body) {
  return call(route, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

/**
 * @param {string} route
 * @param {RequestInit} request
 * @returns {Promise<any>}
 */
async function call(route, request) {
  const response = await fetch(`api/${route}`, request).catch(() => undefined);
  if (!response || response.status === 503) throw new CutOff("molen view does not answer.");
  if (response.status === 409) throw new CutOff("Another tab has the viewer.", { cause: "tab" });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
