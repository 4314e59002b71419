package tooldata

import "github.com/molen-sim/molen/value"

// VariablesKey is the member of a keyframe's plugins that holds the scripts' variables.
const VariablesKey = "$variables"

// NavigationKey names the provider that holds agents' progress. Like the variables, it is in no
// hash, checksum or trace, so that watching an agent changes none of them until it is stuck. Its
// Save may be undefined, and its Load is called for every load and restore, with undefined if
// nothing was saved.
const NavigationKey = "$navigation"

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
