// @ts-check
// Runs the JavaScript in the argument, whose value is a function that does one step.
const { runInThisContext } = require("node:vm");
const { serve, timed } = require("./serve.cjs");

serve({ step: timed(runInThisContext(process.argv[2])) });
