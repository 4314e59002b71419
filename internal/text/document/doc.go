// Package document describes the structure of every file that molen reads, and
// checks documents against those descriptions.
//
// A description is a [Shape]: plain data, close enough to JSON Schema to be
// written out as one. Whatever needs a second file or the component vocabulary
// is left to the package that loads the document.
//
//   - shape.go: the vocabulary of descriptions; check.go applies one, and schema.go writes one out
//   - kinds.go: [Check], [KindOf] and the list of kinds
//   - scene.go, view.go, project.go, run.go, terrain.go, pack.go: the descriptions
//   - settings.go: the keys that plugins add to a scene
//   - report.go: how issues are printed
package document
