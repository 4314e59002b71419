package scene

import (
	"fmt"
	"sync"

	"github.com/molen-sim/molen/internal/state/outline"
	"github.com/molen-sim/molen/value"
)

// A part is one authored thing in a world's identity. Scripts and plugins add their own.
type part struct {
	name, digest string
	details      func() value.Value // may be nil
}

func (l *loader) identity(doc *source, types *registry, removedInherited []value.Value) []part {
	ids := scriptIDs(doc.Get("scripts"))
	scene := l.withoutContentPaths(doc.Value).With(value.M("scripts", ids), value.M("$schema", value.Value{}), value.M("hud", value.Value{}))
	scene = scene.With(value.M("sprites", value.Value{}), value.M("sounds", value.Value{})) // only shown and played
	parts := []part{{fmt.Sprintf("scene %q", doc.Get("name").Text()), exactDigest(scene), sync.OnceValue(func() value.Value { return sceneDetails(scene) })}}
	if l.project != nil {
		if components := l.project.doc.Get("components"); components.Len() > 0 || len(types.ids) > 0 {
			name := fmt.Sprintf("project %q", l.project.doc.Get("name").Text())
			parts = append(parts, part{name, exactDigest(value.Array(components, types.summary())), sync.OnceValue(func() value.Value { return projectDetails(components, types) })})
		}
	}
	if len(removedInherited) > 0 {
		parts = append(parts, part{"the removal of inherited components", exactDigest(value.Array(removedInherited...)), nil})
	}
	return parts
}

// sceneDetails goes no deeper than the scene's own keys, as every save holds it.
func sceneDetails(scene value.Value) value.Value {
	members := make([]value.Member, scene.Len())
	for i := range members {
		members[i] = value.M(scene.Key(i), outline.Text(scene.At(i).String()))
	}
	return value.Object(members...)
}

func projectDetails(components value.Value, types *registry) value.Value {
	return value.Object(value.M("components", outline.Text(components.String())), value.M("types", outline.Text(types.summary().String())))
}

// scriptIDs keeps of a list of scripts only their order.
func scriptIDs(scripts value.Value) value.Value {
	return value.ArrayOf(scripts.Len(), func(i int) value.Value { return scripts.At(i).Get("id") })
}

// summary returns every type as it is resolved, with the order of its scripts.
func (r *registry) summary() value.Value {
	return value.ArrayOf(len(r.ids), func(i int) value.Value {
		t := r.types[r.ids[i]]
		scripts := value.ArrayOf(len(t.scripts), func(j int) value.Value { return value.String(t.scripts[j].ID) })
		return value.Array(value.String(r.ids[i]), t.components, scripts)
	})
}

// exactDigest, unlike a state hash, sees member order and the sign of zero, as
// scripts do.
func exactDigest(v value.Value) string { return value.Digest(value.String(v.String())) }
