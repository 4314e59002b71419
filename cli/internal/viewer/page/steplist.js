import { brief, byId, make, write } from "./dom.js";

/** @import { Frame, StepItem } from "./api.js" */

const mostFields = 12;
const mostItems = 200;

let shown = "";

/**
 * Lists the commands and events of the step that led to a frame, and under them those of the steps
 * that it skipped. During play the earlier ones stay, or they would be gone before they were read.
 * @param {Frame} frame
 * @param {boolean} playing
 */
export function showStepList({ tick, commands, events, passed = [] }, playing) {
  const version = JSON.stringify([tick, commands, events]);
  if (version === shown) return;
  shown = version;
  write(byId("step-tick"), `tick ${tick}`);
  const items = [{ tick, commands, events }, ...passed.toReversed()].flatMap((step) => {
    const when = playing || step.tick !== tick ? ` · ${step.tick}` : "";
    return [...(step.commands ?? []).map((c) => item(c, "command", when)), ...(step.events ?? []).map((e) => item(e, "event", when))];
  });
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
