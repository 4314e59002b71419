package kernel

// Housekeeping returns how many slots the roster has, and how often names were swept.
func (w *World) Housekeeping() (slots int, sweeps uint64) { return len(w.ids), w.names.sweeps }
