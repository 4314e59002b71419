// Web storage, which a browser may forbid or find full.

/** @typedef {"localStorage" | "sessionStorage"} Area */

/**
 * @param {Area} area
 * @param {string} name
 */
export function recall(area, name) {
  try {
    return JSON.parse(globalThis[area].getItem(name) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * Returns whether it worked.
 * @param {Area} area
 * @param {string} name
 * @param {unknown} value undefined removes it
 */
export function store(area, name, value) {
  try {
    if (value === undefined) globalThis[area].removeItem(name);
    else globalThis[area].setItem(name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {Area} area
 * @param {string} prefix
 */
export function namesIn(area, prefix) {
  try {
    return Object.keys(globalThis[area]).filter((name) => name.startsWith(prefix));
  } catch {
    return [];
  }
}

/** Tells this game from others on its host. */
export const site = () => location.pathname.replace(/index\.html$/, "");
