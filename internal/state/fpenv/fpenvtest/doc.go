// Package fpenvtest sets the floating-point unit as a careless C library would.
// It has code only on amd64.
package fpenvtest
