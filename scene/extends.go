package scene

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/value"
)

// flatten returns the scene in a file merged over all that it extends, and the
// layers that made it, lowest first. The result is not yet checked.
func (l *loader) flatten(file string, scene value.Value) (merged value.Value, layers []layer, err error) {
	if layers, err = l.ancestry(file, scene); err != nil {
		return merged, nil, err
	}
	merged = value.Object()
	for _, y := range layers {
		if merged, err = l.mergeOverlay(merged, y, file); err != nil {
			return merged, nil, l.naming(y.file, err)
		}
		// Identity sees member order: a base's members stand where "extends" does.
		var leading []value.Member
		for key, v := range y.Members() {
			if key == "extends" {
				merged = value.Merge(value.Object(leading...), merged.With(value.M(key, value.Value{})))
				break
			}
			if v.Kind() == value.KindObject {
				v = value.Null() // holds the place, but not an order within it
			}
			leading = append(leading, value.M(key, v))
		}
	}
	return merged, layers, nil
}

// ancestry reads the bases of a scene, and returns them before it.
func (l *loader) ancestry(file string, scene value.Value) ([]layer, error) {
	bounds := &loader{fsys: l.fsys, Options: l.Options, project: l.project}
	if l.project == nil {
		var err error
		if bounds, err = loaderAt(l.fsys, file, l.Options); err != nil {
			return nil, err
		}
	}
	chain := []layer{newLayer("", file, scene)}
	for last := chain[0]; last.Get("extends").Defined(); chain = append(chain, last) {
		name, base, err := l.readBase(bounds, chain)
		if err != nil {
			return nil, l.naming(last.file, value.Within(err, "extends"))
		}
		last = newLayer(baseRole, name, base)
	}
	slices.Reverse(chain)
	return chain, nil
}

// readBase reads what the last file of a chain extends.
func (l *loader) readBase(bounds *loader, chain []layer) (file string, base value.Value, err error) {
	last := chain[len(chain)-1]
	if err := document.CheckPath(last.Get("extends")); err != nil {
		return "", base, err
	}
	if file, err = bounds.resolve(last.file, last.Get("extends").Text()); err != nil {
		return "", base, err
	}
	if start := slices.IndexFunc(chain, func(y layer) bool { return y.file == file }); start >= 0 {
		var circle []string
		for _, y := range chain[start:] {
			circle = append(circle, l.display(y.file))
		}
		return "", base, errors.New("these extend each other in a circle: " + strings.Join(append(circle, circle[0]), " → "))
	}
	if len(chain) > maxBases {
		return "", base, fmt.Errorf("the scene has more than the limit of %d bases", maxBases)
	}
	if base, err = l.parse(file); err != nil {
		return "", base, errors.New(err.Error()) // its place is in another file
	}
	if kind := document.KindOf(base); base.Kind() != value.KindObject || base.Get("format").Defined() && kind != "scene" {
		return "", base, errors.New(l.display(file) + " is not a scene, nor an object with some of a scene's members")
	}
	return file, base, nil
}
