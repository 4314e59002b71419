// Package feed gives a renderer what it needs of a world, once a frame: which entities have
// appeared or gone, where to draw each, the numbers that it asked for, and the events. A
// steady frame allocates nothing. The browser and the C library read this same feed.
//
// Make a [Feed], give it to a host or to a session of a match in their Options, and take a
// [Frame] from their ReadFeed. With a loop of your own, call [Feed.Follow] and [Feed.Read].
//
// An id is only a name: a game may use one again, and a rollback may give e200 to another
// entity. So the feed follows each entity through its own life, under a [Handle]. After each
// step it compares the world's entities with its own list (roster.go), and notes their
// transforms (pose.go). In a match it keeps the lists of recent ticks, and goes back to one
// with the world. An entity that is spawned again in the same tick with the same components
// is taken to be the same, whatever id it gets. Where a rollback has moved an entity, the
// difference is drawn as an offset that fades.
//
// A feed only reads its world, and nothing in it can affect state.
package feed
