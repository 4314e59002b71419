// Package hud fills in a scene's "hud" block from a world: the text, bars and labels to show,
// and the ending. docs/guides/hud.md describes the block.
//
// Most hosts take the result from their view feed, with feed.Feed.ShowHUD, which also holds
// back an ending that a rollback could undo. A [Reader] is for a world without a feed.
//
//   - block.go: the block, parsed
//   - expression.go, template.go: values and conditions; text with values in braces
//   - check.go: whether the names in them are the game's
//   - reader.go, view.go: filling in, and the result
//
// Nothing here can affect state.
package hud
