// Check-dmath reports Go code whose result can differ between platforms or runs.
//
//	check-dmath ./sim/...
//	check-dmath -fix ./sim/...
//	go vet -vettool="$(command -v check-dmath)" ./sim/...
//
// The rules are in internal/lint, and the manual is docs/reference/check-dmath.md.
package main

import (
	"golang.org/x/tools/go/analysis/singlechecker"

	"github.com/molen-sim/molen/scripts/check-dmath/internal/lint"
)

func main() { singlechecker.Main(lint.New()) }
