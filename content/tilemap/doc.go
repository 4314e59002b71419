// Package tilemap makes a level of a map from the Tiled editor: walls for physics and
// navigation, entities from objects, and layers whose tiles a game can read and change.
// A scene asks for it with a "tilemap" block, and Go code reaches it with [Of].
//
// Loading keeps only what the simulation takes from the map, as a level that every world of
// the scene shares. The game's identity is made of that, so art can change freely. A world
// keeps the cells that differ from the level, and they are all of its state.
//
//   - plugin.go, settings.go: the scene's block
//   - level.go, walls.go, palette.go, grid.go: what is taken from the tile layers
//   - objects.go, components.go, placement.go: objects to entities
//   - tiles.go, state.go, verbs.go: one world's tiles
//   - pictures.go, patches.go: the tiles, as they are drawn
//   - collider.go, draw.go: the walls, for physics and for pictures
package tilemap
