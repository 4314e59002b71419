package scene

import (
	"fmt"
	"strconv"

	"github.com/molen-sim/molen/value"
)

// These keep a small file from standing for a vast one.
const (
	maxBases = 64

	// What is inherited counts as its JSON text, once for each heir.
	maxInheritedByEntities    = 512 << 20
	maxInheritedByDefinitions = 64 << 20 // by prefabs, and by types
	maxInheritedScripts       = 65_536

	// To override one member is to copy its object, which takes far more than its text.
	maxCopiedMembers = 2_000_000 // by types, and by prefabs and entities
	freeMembers      = 256       // in each merge
)

// weights holds the bytes of the components of each prefab or type, with all its layers.
type weights map[string]int64

// weigh takes definitions in an order with parents first. It returns the one at
// which they have inherited too much, if any.
func weigh(definitions value.Value, order []string, types weights) (w weights, culprit string, err error) {
	w = weights{}
	var total int64
	var text []byte
	for _, name := range order {
		definition := definitions.Get(name)
		inherited := w.of(definition, "extends") + types.of(definition, "type")
		if total += inherited; total > maxInheritedByDefinitions {
			return w, name, inheritsTooMuch(maxInheritedByDefinitions)
		}
		text = definition.Get("components").AppendJSON(text[:0])
		w[name] = inherited + int64(len(text))
	}
	return w, "", nil
}

func (w weights) of(heir value.Value, key string) int64 {
	if name := heir.Get(key); name.Defined() {
		return w[name.Text()]
	}
	return 0
}

// weighEntities flags prefabs or entities that inherit too much, and reports whether none do.
func weighEntities(doc *source, order []string, types weights) bool {
	prefabs, culprit, err := weigh(doc.Get("prefabs"), order, types)
	if err != nil {
		doc.flag(err, "prefabs", culprit)
		return false
	}
	var total int64
	for i, e := range doc.Get("entities").Elements() {
		if total += prefabs.of(e, "prefab") + types.of(e, "type"); total > maxInheritedByEntities {
			doc.flag(inheritsTooMuch(maxInheritedByEntities), "entities", strconv.Itoa(i))
			return false
		}
	}
	return true
}

func inheritsTooMuch(limit int) error {
	return fmt.Errorf("with those before it, this inherits more than the limit of %d MiB of components, written out as JSON", limit>>20)
}

// A merger counts the members that merging has copied.
type merger struct{ copied int }

func (m *merger) exhausted() bool { return m.copied > maxCopiedMembers }

// layered merges one component map over another. Either may be undefined.
func (m *merger) layered(base, over value.Value) value.Value {
	m.copied += max(copies(base, over)-freeMembers, 0)
	return layered(base, over)
}

// copies returns how many members of base [value.Merge] copies.
func copies(base, over value.Value) int {
	if base.Kind() != value.KindObject || over.Kind() != value.KindObject || over.Len() == 0 {
		return 0
	}
	n := base.Len()
	for key, v := range over.Members() {
		n += copies(base.Get(key), v)
	}
	return n
}

var errCopiesTooMuch = fmt.Errorf("with those before it, this copies more than the limit of %d inherited members: to override one member is to copy its whole object", maxCopiedMembers)
