// Fetches molen and the game.

import { start } from "../molen.js";
import { Trouble } from "./trouble.js";

/** @param {(bytes: number, total: number) => void} onProgress total is NaN if the host does not tell */
export async function download(onProgress) {
  let bytes = 0;
  let failed = false;
  const sizes = new Map(["molen.wasm", "game.json", "room.json"].map((name) => [name, Number.NaN]));

  /** @param {string} name */
  async function read(name) {
    const response = await fetch(name, { cache: "no-cache" });
    if (!response.ok || !response.body) throw new Error(`the web server answered ${response.status}`);
    // The length of a compressed file is not that of what is read here.
    const length = response.headers.has("Content-Encoding") ? null : response.headers.get("Content-Length");
    sizes.set(name, Number(length ?? Number.NaN));
    const chunks = [];
    const reader = response.body.getReader();
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      chunks.push(chunk.value);
      bytes += chunk.value.length;
      if (!failed) onProgress(bytes, [...sizes.values()].reduce((a, b) => a + b));
    }
    return new Blob(chunks);
  }

  /**
   * @template T
   * @param {string} name
   * @param {(name: string) => Promise<T>} get
   */
  const named = (name, get) =>
    get(name).catch((error) => {
      failed = true;
      throw new Trouble("The game did not load", `The file ${name} did not arrive, or is damaged. Check your connection.`, ["retry"], error);
    });

  /** @param {string} name */
  const json = async (name) => JSON.parse(await (await read(name)).text());
  const [wasm, game, exported] = await Promise.all([
    named("molen.wasm", async (name) => WebAssembly.compile(await (await read(name)).arrayBuffer())),
    named("game.json", json),
    named("room.json", json),
    named("wasm_exec.js", (name) => import(new URL(`../${name}`, import.meta.url).href)),
  ]);
  const molen = await start({ wasm }).catch((error) => {
    throw new Trouble("The game did not start", "Its files may be of different versions, or memory may be short.", ["reload"], error);
  });
  return { molen, game, exported };
}
