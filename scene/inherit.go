package scene

import (
	"errors"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/value"
)

// parentsFirst orders the members of definitions, prefabs or types, so that
// each follows the one it "extends". It leaves out those whose line of parents
// is broken, and tells broken once where each line breaks, until that is too often.
func parentsFirst(what string, definitions value.Value, broken func(name string, err error)) (order []string) {
	const open, sound, unsound = 1, 2, 3
	state := map[string]int{}
	breaks := 0
	for name := range definitions.Members() {
		if breaks == document.MaxIssues {
			break
		}
		var line []string
		verdict := 0
		for verdict == 0 {
			switch definition := definitions.Get(name); {
			case !definition.Defined():
				broken(line[len(line)-1], unknown(what, name, keys(definitions)))
				verdict, breaks = unsound, breaks+1
			case state[name] == open:
				cycle := slices.Concat(line[slices.Index(line, name):], []string{name})
				broken(name, errors.New("the "+what+" extends itself: "+strings.Join(cycle, " → ")))
				verdict = unsound
			case state[name] != 0:
				verdict = state[name]
			default:
				state[name], line = open, append(line, name)
				if name = definition.Get("extends").Text(); name == "" {
					verdict = sound
				}
			}
		}
		for _, descendant := range slices.Backward(line) {
			if state[descendant] = verdict; verdict == sound {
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
