// Package prefetch asks the processor for memory that is about to be used. A large
// scene's contacts are scattered over more memory than its caches hold, and a step
// otherwise spends half its time waiting for them. No result depends on it.
package prefetch

import "unsafe"

// FewContacts is how many stay in the cache anyway, so that asking would only cost time.
const FewContacts = 4096

// Line fetches the cache line at the start of a value.
func Line[T any](at *T) { lines(unsafe.Pointer(at), 1) } //nolint:gosec // never dereferenced

// Whole fetches a value.
func Whole[T any](at *T) { lines(unsafe.Pointer(at), unsafe.Sizeof(*at)) } //nolint:gosec // never dereferenced

// Span fetches a struct from one of its fields to the end of a later one.
func Span[F, L any](first *F, last *L) {
	from := unsafe.Pointer(first)                                                 //nolint:gosec // never dereferenced
	lines(from, uintptr(unsafe.Pointer(last))+unsafe.Sizeof(*last)-uintptr(from)) //nolint:gosec // likewise
}
