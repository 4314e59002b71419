// Package open turns a command's argument into a run.
//
// An [Opener] holds the flags that bear on that, such as --with and --seed. Its
// [Opener.Open] finds what kind of file an argument names, reads it, and returns a
// [Run]. A run has a [Game], which builds its worlds. The game comes from the first
// of these that applies:
//
//   - For a fixture, the scene that it names, with its overlays and then those of --with.
//   - For a recording, the bundle in --bundles that has its identity, or else --scene,
//     with the overlays that it was made with. With neither, the game that it holds, if any.
//   - The SCENE argument: a file, a bundle, a folder, or a name in the project.
//   - With no argument, the default scene of the project around the working folder.
//   - The program's own plugins.
//
// The viewer and molen fixture set [Opener.Nearest], which changes the last two. It gives a
// recording with no --scene the project's scene that it was made with.
//
// Every scene is found as a [Source], and loaded by [Opener.Load]. That is where
// bundles are mounted, and where the seed, the audit of --strict and the interrupt
// reach a world. A command that reads a scene's files itself takes the source from
// [Opener.Source].
//
// Scenes are read through a [Volume], which is the whole file system, because
// package scene decides how far a document's paths may reach.
package open
