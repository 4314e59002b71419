// Runs a Go program in Node, jsc or SpiderMonkey's shell, with no file system:
//
//   ENGINE shell.js -- wasm_exec.js PROGRAM BUNDLE ARGUMENT...
//
// If the program stays to serve, it is molen-wasm, and the arguments are those
// of molen's "selftest" or "replay".

const engine = globalThis.process
  ? {
      args: process.argv.slice(2),
      bytes: (file) => new Uint8Array(require("node:fs").readFileSync(file)),
      load: require,
      print: console.log,
    }
  : { args: [...(globalThis.scriptArgs ?? globalThis.arguments)], bytes: (file) => read(file, "binary"), load, print };
const [support, program, bundle, ...args] = engine.args.slice(engine.args[0] === "--" ? 1 : 0);

// What a browser has and the shells lack.
const asText = (bytes) => Array.from(bytes, (b) => String.fromCharCode(b)).join("");
const asBytes = (text) => Uint8Array.from(text, (c) => c.charCodeAt(0));
globalThis.console ??= { log: engine.print, warn: engine.print };
globalThis.crypto ??= { getRandomValues: (bytes) => bytes.set(bytes.map(() => Math.random() * 256)) };
globalThis.TextEncoder ??= class {
  encode = (text) => asBytes(unescape(encodeURIComponent(text)));
};
globalThis.TextDecoder ??= class {
  decode = (view) => decodeURIComponent(escape(asText(new Uint8Array(view.buffer, view.byteOffset, view.byteLength))));
};

// Timers are run by the loop below, as not every shell has an event loop.
const timers = new Set();
globalThis.setTimeout = (run, delay) => {
  const timer = { run, due: performance.now() + delay };
  timers.add(timer);
  return timer;
};
globalThis.clearTimeout = (timer) => timers.delete(timer);

function serve([command, ...fixtures]) {
  let results;
  if (command === "selftest") {
    results = [molen.selftest()];
  } else {
    const listed = Object.entries(JSON.parse(new TextDecoder().decode(engine.bytes(bundle))));
    const files = Object.fromEntries(listed.map(([name, data]) => [name, asBytes(data)]));
    results = fixtures.map((name) => ({ name, ...molen.replay(files, name) }));
  }
  for (const { name, ok, text } of results) engine.print((ok || !name ? "" : `${name}\n`) + text.trimEnd());
  return results.every(({ ok }) => ok) ? 0 : 1;
}

engine.load(support);
const go = new Go();
let status;
go.argv = ["program", ...args];
go.exit = (code) => (status = code);
go.run(new WebAssembly.Instance(new WebAssembly.Module(engine.bytes(program)), go.importObject)).catch(engine.print);
while (status === undefined && !globalThis.molen && timers.size > 0) {
  for (const timer of [...timers]) {
    if (timer.due <= performance.now() && timers.delete(timer)) timer.run();
  }
}
if (globalThis.molen) status = serve(args);
if (status !== 0) throw `exit status ${status}`; // jsc's quit takes no status
