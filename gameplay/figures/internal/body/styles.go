package body

import "maps"

// A style is how a preset looks where its figure does not say.
type style struct {
	looks map[string]string // features by name, and the palette as "NAME colour"

	// These are an animal's, and multiply what the skeleton suggests.
	width, depth, legs, neck, head, snout, ears float64

	mane, nose, patches, fleece bool
}

func person(own map[string]string) style {
	looks := map[string]string{
		"hair": "cap", "hands": "mitten", "sleeves": "long", "legs": "long",
		"skin colour": "#e0ac88", "hair colour": "#4a3122", "eyes colour": "#20242c", "top colour": "#3f7fc4",
		"bottom colour": "#39435a", "shoes colour": "#3a2c24", "accent colour": "#7a5230",
	}
	maps.Copy(looks, own)
	return style{looks: looks}
}

func animal(tail, ears, horns, feet, skin, hair, markings string) map[string]string {
	return map[string]string{
		"tail": tail, "ears": ears, "horns": horns, "feet": feet,
		"skin colour": skin, "hair colour": hair, "markings colour": markings,
		"eyes colour": "#15161a", "shoes colour": "#2e2824", "accent colour": "#e3d6b8",
	}
}

var styles = map[string]style{
	"human.adult": person(nil),
	"human.child": person(map[string]string{
		"hair": "bob", "sleeves": "short", "legs": "shorts",
		"hair colour": "#b5702f", "top colour": "#e8b83a", "bottom colour": "#3d8a6b", "shoes colour": "#c2473c",
	}),
	"human.elder": person(map[string]string{"hair colour": "#d9d9d6", "top colour": "#8c4a5a", "bottom colour": "#5c564e"}),
	"dog": {
		looks: animal("long", "floppy", "none", "digitigrade", "#c8924e", "#7a4e28", "#f2e4cc"),
		width: 1, depth: 1.2, legs: 1.3, neck: 1.05, head: 1.3, snout: 0.8, ears: 1, nose: true,
	},
	"cat": {
		looks: animal("long", "pointed", "none", "digitigrade", "#8b8f99", "#5a5e68", "#f4f1ea"),
		width: 1.1, depth: 1.25, legs: 1.4, neck: 1.1, head: 2.2, snout: 0.15, ears: 1, nose: true,
	},
	"horse": {
		looks: animal("bushy", "pointed", "none", "unguligrade", "#8f5632", "#2e211b", "#5b3a28"),
		width: 0.98, depth: 1.2, legs: 1, neck: 1, head: 0.95, snout: 1, ears: 0.9, mane: true,
	},
	"deer": {
		looks: animal("short", "pointed", "antlers", "unguligrade", "#b9834e", "#f3ead9", "#f3ead9"),
		width: 1.1, depth: 1.35, legs: 0.95, neck: 0.9, head: 1.05, snout: 0.85, ears: 1.5, nose: true,
	},
	"cow": {
		looks: animal("long", "round", "short", "unguligrade", "#eeeae2", "#2f2b2a", "#e2a79c"),
		width: 1.25, depth: 1.5, legs: 1.1, neck: 1.3, head: 1.15, snout: 0.65, ears: 1, patches: true,
	},
	"sheep": {
		looks: animal("short", "round", "none", "unguligrade", "#45403e", "#efe9da", "#5d5653"),
		width: 1.5, depth: 1.55, legs: 0.9, neck: 1.5, head: 1.35, snout: 0.7, ears: 1.2, fleece: true,
	},
}
