import { brief, byId, make, write } from "./dom.js";

/** @import { Frame, StepItem } from "./api.js" */

const mostFields = 12;
const mostItems = 200;

let shown = "";
let shownWithout = "";

/**
 * Lists the commands and events of the step that led to a frame, and under them those of the steps
 * that it skipped. During play the earlier ones stay, or they would be gone before they were read.
 * @param {Frame} frame
 * @param {boolean} playing
 * @param {string[]} hidden types of event, which are only counted
 */
export function showStepList({ tick, commands, events, passed = [] }, playing, hidden) {
  const version = JSON.stringify([tick, commands, events]);
  if (version === shown && (playing || hidden.join() === shownWithout)) return;
  [shown, shownWithout] = [version, hidden.join()];
  write(byId("step-tick"), `tick ${tick}`);
  const items = [{ tick, commands, events }, ...passed.toReversed()].flatMap((step) => {
    const when = playing || step.tick !== tick ? ` · ${step.tick}` : "";
    const listed = (step.events ?? []).filter(({ type }) => !hidden.includes(type));
    return [...(step.commands ?? []).map((c) => item(c, "command", when)), ...listed.map((e) => item(e, "event", when))];
  });
  const left = (events ?? []).map(({ type }) => type).filter((type) => hidden.includes(type));
  if (!playing && left.length > 0) items.push(make("li", `${left.length} hidden: ${[...new Set(left)].join(", ")}`, "hint"));
  const list = byId("step-list");
  if (!playing) return list.replaceChildren(...items);
  list.prepend(...items);
  while (list.children.length > mostItems) list.lastElementChild?.remove();
}

/**
 * @param {StepItem} happening
 * @param {string} kind
 * @param {string} when
 */
function item({ type, source, payload }, kind, when) {
  const element = make("li", (source ? `${type} from ${source}` : type) + when, kind);
  element.title = kind;
  const fields = payload instanceof Object && !Array.isArray(payload) ? Object.entries(payload) : undefined;
  const text = fields?.slice(0, mostFields).map(([key, value]) => `${key}:\u00a0${brief(value)}`).join(", ");
  if (payload !== undefined && payload !== null) element.append(make("small", text ?? brief(payload)));
  if (fields && fields.length > mostFields) element.append(make("small", "…"));
  return element;
}
