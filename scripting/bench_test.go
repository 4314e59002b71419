package scripting

import (
	"testing"

	"github.com/molen-sim/molen/kernel"
)

func BenchmarkStart(b *testing.B) {
	program, err := Compile(lettered("molen.on('tick', () => {})"), Options{})
	succeed(b, err)
	b.ReportAllocs()
	for b.Loop() {
		_, err := kernel.New(kernel.Config{}, program.Plugin(nil))
		succeed(b, err)
	}
}
