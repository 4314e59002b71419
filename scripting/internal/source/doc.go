// Package source turns a script's text into code that an engine can run.
//
// [Parse] takes one script. It first scans the text for nesting that would overflow a
// parser's stack (scan.go). TypeScript, and any file that imports or exports, then goes
// through a [Transpiler], which gives CommonJS; imports.go reads the imports and exports
// back out of that, and link.go follows them and checks the names. The result is a [File]
// for the script and one for each module, each with goja's syntax tree.
//
// [File.Compile] comes after all of a program's scripts are parsed, since what one file
// uses decides how every file is rewritten (see [Features]). It rewrites the tree so that
// each loop turn and call counts a step, ** gives the same result on every CPU, and no
// operator can grow a value without a check (rewrite.go, growth.go, keys.go). The new code
// calls [Helpers], under names that no script can spell. Since the tree is rewritten and
// not the text, positions stay as they were, and [File.Locate] takes one back through the
// source map to the line that the author wrote.
//
// For a debugger, [File.Watch] makes one line pass its variables to a function (probe.go).
package source
