// Package must turns an error that cannot happen, or that should end a test, into a panic.
package must

// Get returns v, or panics with err.
func Get[T any](v T, err error) T {
	Do(err)
	return v
}

// Do panics with err, unless that is nil.
func Do(err error) {
	if err != nil {
		panic(err)
	}
}
