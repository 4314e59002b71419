package scopes

// MayBeUnset reports whether a use that follows the variable's declaration in the text, or is
// in a function that already uses it, can still run before it has a value.
func (v *Variable) MayBeUnset() bool { return v.UsedEarly || v.inSwitch || v.Name == This }
