package scene

import (
	"errors"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/value"
)

// parentsFirst orders the members of definitions, prefabs or types, so that
// each follows the one it "extends". It leaves out those whose chain of parents
// is broken, and tells broken once where each chain breaks, until that is too often.
func parentsFirst(what string, definitions value.Value, broken func(name string, err error)) (order []string) {
	const open, valid, invalid = 1, 2, 3
	state := map[string]int{}
	breaks := 0
	for name := range definitions.Members() {
		if breaks == document.MaxIssues {
			break
		}
		var chain []string
		result := 0
		for result == 0 {
			switch definition := definitions.Get(name); {
			case !definition.Defined():
				broken(chain[len(chain)-1], unknown(what, name, keys(definitions)))
				result, breaks = invalid, breaks+1
			case state[name] == open:
				cycle := slices.Concat(chain[slices.Index(chain, name):], []string{name})
				broken(name, errors.New("the "+what+" extends itself: "+strings.Join(cycle, " → ")))
				result = invalid
			case state[name] != 0:
				result = state[name]
			default:
				state[name], chain = open, append(chain, name)
				if name = definition.Get("extends").Text(); name == "" {
					result = valid
				}
			}
		}
		for _, descendant := range slices.Backward(chain) {
			if state[descendant] = result; result == valid {
				order = append(order, descendant)
			}
		}
	}
	return order
}

// layered merges component maps, each over those before it. Any may be undefined.
func layered(layers ...value.Value) value.Value {
	merged := value.Object()
	for _, layer := range layers {
		merged = value.Merge(merged, layer)
	}
	return merged
}
