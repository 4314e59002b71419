package rigid_test

import (
	"os"
	"runtime/debug"
	"testing"
)

// A thorough run, such as CI's, tries more seeds and tick rates.
var thorough = os.Getenv("MOLEN_THOROUGH") != ""

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // many short-lived worlds on a small heap
	m.Run()
}
