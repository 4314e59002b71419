import { report } from "./notices.js";

const restMs = 300;

/**
 * Returns a function that asks for `load` to run. Runs never overlap and rest in
 * between, so a panel costs little during play; the last request is always served.
 * @param {() => Promise<void>} load
 */
export function refresher(load) {
  let wanted = false;
  let busy = false;
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    while (wanted) {
      wanted = false;
      const start = performance.now();
      await load().catch(report);
      await new Promise((resolve) => setTimeout(resolve, Math.max(restMs, performance.now() - start)));
    }
    busy = false;
  };
}
