package worldgen

// Village is for the tests that load scenes.
var Village = village
