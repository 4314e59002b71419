// Package bench measures molen on whole workloads, each beside its baseline in
// the same run. docs/performance.md has the figures and the method.
package bench
