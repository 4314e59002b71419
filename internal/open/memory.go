package open

import (
	"bytes"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/open/bundle"
	"github.com/molen-sim/molen/replay"
)

// OpenMemory opens the bytes of a bundle, or of a scene that names no other file. It reads
// nothing from the disk, and keeps no part of data.
func (o *Opener) OpenMemory(data []byte) (*Run, error) {
	if len(o.Overlays) > 0 || o.Project != "" {
		return nil, Misusef("a game in memory takes no overlay or project from the disk; put them in its bundle")
	}
	name := "scene.json"
	if bytes.HasPrefix(data, []byte("PK")) {
		name = "bundle" + bundle.Extension
	}
	v := Volume{FS: fstest.MapFS{name: {Data: bytes.Clone(data)}}}
	game, err := o.Load(Source{v, name, o.sceneOptions(v)})
	if err != nil {
		return nil, err
	}
	return &Run{Kind: Scene, Game: game, Fixture: &replay.Fixture{}, opener: o}, nil
}
