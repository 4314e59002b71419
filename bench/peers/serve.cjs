// @ts-check
// The peer's side of the protocol in peers.go.
const { createInterface } = require("node:readline");

/**
 * Answers each line of input with what the handler of its first word returns, or 0.
 * @param {Record<string, (words: string[]) => number | void>} handlers
 */
exports.serve = async (handlers) => {
  for await (const line of createInterface({ input: process.stdin })) {
    const [verb, ...words] = line.split(" ");
    if (!Object.hasOwn(handlers, verb)) throw new Error(`unknown request: ${line}`);
    console.log(handlers[verb](words) ?? 0);
  }
};

/**
 * Makes a handler that does some work as often as its request says, or once, and
 * answers with the nanoseconds that took.
 * @param {() => void} work
 * @returns {(words: string[]) => number}
 */
exports.timed = (work) => (words) => {
  const times = Number(words[0] ?? 1);
  const began = process.hrtime.bigint();
  for (let i = 0; i < times; i++) work();
  return Number(process.hrtime.bigint() - began);
};
