package lint

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
)

const (
	platformMaths = "its result depends on the CPU; use package dmath"
	clock         = "it depends on the clock; count ticks instead"
	unseeded      = "it is random with no seed of yours; draw from the world's generator"
	mapOrder      = "the order changes from run to run; sort first, as in slices.Sorted(maps.Keys(m))"
	scheduling    = "the order in which goroutines run changes from run to run; do the work in sequence or in a column pass"
)

// isStandard reports whether the package is in the standard library, which is judged
// by standardHazard and never by its source. A module's path may lack a dot too.
func isStandard(pass *analysis.Pass) bool {
	first, _, _ := strings.Cut(pass.Pkg.Path(), "/")
	inModule := pass.Module != nil && pass.Module.Path != "" && pass.Module.Path != "std"
	return !inModule && !strings.Contains(first, ".") && first != "command-line-arguments"
}

func (c *checker) checkStandard(id inspector.Cursor, obj types.Object) {
	path, name := obj.Pkg().Path(), nameOf(obj)
	advice := standardHazard(path, name)
	if advice != "" && (advice != mapOrder || !c.orderErased(id)) {
		c.flag(id.Node().Pos(), path+"."+name, advice, nil)
	}
}

// standardHazard says what is wrong with using a name of the standard library, if
// anything. Maths is listed by what is exact, so a function that Go adds is suspect.
func standardHazard(path, name string) string {
	among := func(names string) bool { return slices.Contains(strings.Fields(names), name) }
	switch path {
	case "math":
		if !among(`Abs Ceil Copysign Dim FMA Float32bits Float32frombits Float64bits Float64frombits Floor Frexp
			Ilogb Inf IsInf IsNaN Ldexp Logb Max Min Mod Modf NaN Nextafter Nextafter32 Remainder Round
			RoundToEven Signbit Sqrt Trunc`) {
			return platformMaths
		}
	case "math/cmplx":
		if !among("Conj Inf IsInf IsNaN NaN") {
			return platformMaths
		}
	case "math/rand", "math/rand/v2":
		if among("Rand.NormFloat64 Rand.ExpFloat64 NewZipf Zipf.Uint64") { // these call math.Exp and math.Log
			return platformMaths
		}
		if !strings.Contains(name, ".") && !strings.HasPrefix(name, "New") {
			return unseeded
		}
	case "crypto/rand":
		return unseeded
	case "hash/maphash":
		if among("MakeSeed Bytes String Comparable Hash.Seed Hash.Sum Hash.Sum64") {
			return unseeded
		}
	case "time":
		if among("Now Since Until Sleep After AfterFunc Tick NewTicker NewTimer") {
			return clock
		}
	}
	switch path + "." + name {
	case "context.WithDeadline", "context.WithDeadlineCause", "context.WithTimeout", "context.WithTimeoutCause":
		return clock
	case "maps.Keys", "maps.Values", "maps.All", "reflect.Value.MapKeys", "reflect.Value.MapRange", "sync.Map.Range":
		return mapOrder
	case "sync.WaitGroup.Go", "context.AfterFunc", "reflect.Select":
		return scheduling
	}
	return ""
}
