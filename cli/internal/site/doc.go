// Package site makes the static site of "molen export".
//
//   - site.go: which files it has; page/ holds molen.js, its types and the page
//   - runtime.go: building the wasm file, or taking one that was built
//   - write.go: putting the files in a folder without harm to others
package site
