//go:build !js

package scene

import "github.com/molen-sim/molen/internal/pack/archive"

var readPackArchive = archive.Read
