package worldgen

import (
	"slices"
	"strings"

	"github.com/molen-sim/molen/value"
)

var separators = strings.NewReplacer("_", " ", "-", " ", ":", " ")

func plain(label string) string { return separators.Replace(strings.ToLower(strings.TrimSpace(label))) }

// matches reports whether any label matches any of a list of patterns.
func matches(patterns value.Value, labels ...string) bool {
	for _, p := range patterns.Elements() {
		pattern := plain(p.Text())
		for _, label := range labels {
			label = plain(label)
			if slices.Contains(strings.Fields(label), pattern) || strings.Contains(pattern, " ") && strings.Contains(label, pattern) {
				return true
			}
		}
	}
	return false
}

// holds reports whether a building meets a condition, which may be undefined.
func (b *builder) holds(when value.Value) bool {
	f, context := b.footprint, first(b.request.Get("context"), value.String("none")).Text()
	measures := value.Object(
		value.M("area", value.Number(f.area)), value.M("elongation", value.Number(f.box.elongation())),
		value.M("rectangularity", value.Number(div(f.area, f.box.area()))),
		value.M("wings", value.Int(len(f.wings))), value.M("vertices", value.Int(len(f.rings[0]))))
	for key, want := range when.Members() {
		var ok bool
		switch key {
		case "class", "notClass":
			ok = matches(want, b.labels...) == (key == "class")
		case "contextClass", "notContextClass":
			ok = matches(want, context) == (key == "contextClass")
		case "hasHeight":
			ok = b.request.Get("height").Defined() == want.Bool()
		case "holes":
			ok = len(f.rings) > 1 == want.Bool()
		default:
			name, bound := key[:len(key)-3], key[len(key)-3:]
			got := first(measures.Get(name), b.request.Get(name))
			ok = got.Defined() && (bound == "Min" && got.Float() >= want.Float() || bound == "Max" && got.Float() <= want.Float())
		}
		if !ok {
			return false
		}
	}
	return true
}
