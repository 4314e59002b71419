// Package valuehook hands a few packages the insides of package value, which are kept out of its API.
package valuehook

// Internals is set by package value as it starts. Each user lists the methods that it uses.
var Internals any
