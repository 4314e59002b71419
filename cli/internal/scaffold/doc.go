// Package scaffold makes a new project from a template, for molen new.
//
//   - templates.go: what there is to choose from
//   - project.go: a template's game, and the files that every project gets from files/
//   - module.go: the go.mod of a game in Go, whose source is bricks/
//   - write.go: putting files on disk, all or none
package scaffold
