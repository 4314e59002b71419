package selftest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// An answer is a computation, and what it gives on a machine that agrees.
type answer struct {
	name, want string
	compute    func() (string, error)
}

// The sweeps' digests are Node's, from testdata/answers.mjs, but for pow, where
// Node's releases disagree. The generator and the hash are Molen JS's.
var answers = []answer{
	sweep("number formatting", "4db0092c53b1ff7a", func(x float64) float64 { return x }),
	sweep("unfused arithmetic", "17e830c0898c5553", func(x float64) float64 { return float64(x*0.1) - float64(x/10) }),
	sweep("sqrt", "617342a7d8c546fa", dmath.Sqrt),
	sweep("sin", "5cb73d1b6e5c8c88", dmath.Sin),
	sweep("cos", "4a5db8d13be48f77", dmath.Cos),
	sweep("tan", "9fb7534e00859714", dmath.Tan),
	sweep("asin", "345109c242569cce", dmath.Asin),
	sweep("acos", "fa5bdcded46ed228", dmath.Acos),
	sweep("atan", "e7445193fffd57c0", dmath.Atan),
	sweep("exp", "504c57291ba309b8", dmath.Exp),
	sweep("log", "1f02496ec9160a27", dmath.Log),
	sweep("log2", "e53c0a9bec7b2107", dmath.Log2),
	sweep("log10", "155f534148387ca2", dmath.Log10),
	sweep("cbrt", "d98979bcc2ff84ff", dmath.Cbrt),
	sweep("atan2", "a88d6314270f63aa", func(x float64) float64 { return dmath.Atan2(x, 0.7) }),
	sweep("pow", "ead3058be58fa320", func(x float64) float64 { return dmath.Pow(dmath.Abs(x), 1.7) }),
	{"float to integer", "3000000000 -1294967296 0 0", func() (string, error) {
		return fmt.Sprint(dmath.Uint32(3e9), dmath.Int32(3e9), dmath.Int32(1e30), dmath.Int32(math.NaN())), nil
	}},
	{"random numbers", "672499129 3485965585 146733754", inPond(func(w *kernel.World) string {
		return fmt.Sprint(w.Rand().Uint32(), w.Rand().Uint32(), w.Rand().Uint32())
	})},
	{"state hash", "sha256:19bd2f4de10c7889bc23eae86b73810cbe3c3bd1f31d9d892535150e56592791", inPond((*kernel.World).Hash)},
	{"checksum", "eebf61dd8dcee46a", inPond(func(w *kernel.World) string { return fmt.Sprintf("%016x", w.Checksum()) })},
}

// sweep digests f of 1,024 arguments, from below 1 to 1e30 in size.
func sweep(name, want string, f func(float64) float64) answer {
	return answer{name, want, func() (string, error) {
		texts, state := make([]string, 1024), uint32(1)
		for i := range texts {
			state = state*1664525 + 1013904223
			x := float64((float64(state) - 0x1p31) / 0x1p31)
			texts[i] = value.Number(f(float64(x * [...]float64{1, 8, 512, 1e30}[i%4]))).String()
		}
		sum := sha256.Sum256([]byte(strings.Join(texts, " ")))
		return fmt.Sprintf("%x", sum[:8]), nil
	}}
}

// inPond asks a question of a new world with two entities.
func inPond(ask func(*kernel.World) string) func() (string, error) {
	return func() (string, error) {
		w, err := kernel.New(kernel.Config{Seed: value.String("otter")})
		if err != nil {
			return "", err
		}
		_, buoy := w.SpawnAs(w.ID("buoy"), kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{1, 2, 3}}))
		_, empty := w.Spawn()
		return ask(w), errors.Join(buoy, empty)
	}
}
