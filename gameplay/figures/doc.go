// Package figures gives people and animals a skeleton, a gait and a pose, and lets
// entities hang from their sockets or sit in seats. It watches motion and causes none.
//
// A [Figure] names a preset, from which its [Skeleton] follows. Locomotion turns its
// velocity into a [State], which changes only when the gait does. A pose is no state: it
// is a function of that, the [Intent] and the tick. The first thing to need a figure's
// pose in a tick fixes those inputs, and joints are then computed only along the chains
// that sockets need. [PoseOf] gives them all, and fixes nothing.
//
// Every product and quotient goes through mul or div, in the order that Molen JS
// computes them, so that nothing is fused and constants round at each step.
package figures
