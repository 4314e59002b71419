//go:build !js

package scene

import "github.com/molen-sim/molen/content/pack/archive"

var readPackArchive = archive.Read
