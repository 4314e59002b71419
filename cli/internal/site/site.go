package site

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"path"

	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/bridge/wasm"
	"github.com/molen-sim/molen/internal/bridge/web"
)

//go:embed page
var page embed.FS

// A Site holds files by their slash-separated paths.
type Site map[string][]byte

// A Room is where the page plays. Without a name it plays alone, unless its address has one.
type Room struct {
	Relay   string `json:"relay,omitempty"`
	Name    string `json:"room,omitempty"`
	Players int    `json:"players,omitempty"`
}

// New returns the site that plays a game.
func New(game *wasm.Game, room Room, r Runtime) (Site, error) {
	s := Site{wasmName: r.wasm, supportName: r.support}
	for _, f := range game.Art {
		s[art.Folder+f.Key] = f.Content()
	}
	own, err := fs.Sub(page, "page")
	if err != nil {
		return nil, err
	}
	return s, errors.Join(s.addAll(".", own), s.addAll("lib", web.Files), s.addJSON("game.json", game), s.addJSON("room.json", room))
}

func (s Site) addAll(folder string, files fs.FS) error {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			s[path.Join(folder, name)], err = fs.ReadFile(files, name)
		}
		return err
	})
}

func (s Site) addJSON(name string, doc any) error {
	data, err := json.MarshalIndent(doc, "", "  ")
	s[name] = append(data, '\n')
	return err
}
