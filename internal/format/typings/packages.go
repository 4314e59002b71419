package typings

import (
	_ "embed"
	"strings"
)

// PackagesFile is the name of the file for [Packages]. It goes beside a game's declarations,
// which are a module and so cannot declare others.
const PackagesFile = "molen-packages.d.ts"

//go:embed packages.d.ts
var packages string

// Packages returns the declarations of what a setup module may import.
func Packages() string { return Header + "\n\n" + strings.ReplaceAll(packages, "\r\n", "\n") }
