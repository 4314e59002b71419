package tooldata

import "github.com/molen-sim/molen/value"

// VariablesKey is the member of a keyframe's plugins that holds the scripts' variables.
const VariablesKey = "$variables"

// Variables saves and restores the variables of a world's scripts. Unlike a provider, it is in
// no hash, checksum or trace, it may have nothing to save, and it may fail.
type Variables interface {
	// Save returns undefined if no variable has changed since the scripts loaded.
	Save() (value.Value, error)
	// Load is that of a provider. It is called for every load, with undefined if none were saved.
	Load(saved value.Value) (commit func(), err error)

	// Copy reuses an earlier copy, unless that is nil.
	Copy(reuse any) (any, error)
	Restore(copied any)
	// Size estimates the bytes that a copy keeps alive.
	Size(copied any) int64
}
