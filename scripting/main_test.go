package scripting

import (
	"runtime/debug"
	"testing"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // many short-lived worlds on a small heap
	m.Run()
}
