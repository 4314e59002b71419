package open

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	publicpack "github.com/molen-sim/molen/content/pack"
	"github.com/molen-sim/molen/internal/pack"
	"github.com/molen-sim/molen/internal/pack/archive"
	"github.com/molen-sim/molen/internal/text/links"
	"github.com/molen-sim/molen/scene"
)

// packsOfEnvironment returns the names on a volume of the packs in MOLEN_PACKS.
func packsOfEnvironment(v Volume) (names []string, err error) {
	list := os.Getenv("MOLEN_PACKS")
	for _, scheme := range []string{"http://", "https://"} { // before the split, which may be at colons
		if i := strings.Index(list, scheme); i >= 0 {
			return nil, fmt.Errorf("MOLEN_PACKS: %w", pack.RefuseURL(list[i:]))
		}
	}
	for _, file := range filepath.SplitList(list) {
		if file = strings.TrimSpace(file); file == "" {
			continue
		}
		name, err := v.name("pack", file)
		if err != nil {
			return nil, fmt.Errorf("MOLEN_PACKS: %w", err)
		}
		names = append(names, name)
	}
	return names, nil
}

// Packs returns those of the project around a file or in --project, and those of MOLEN_PACKS.
func (o *Opener) Packs(file string) (*publicpack.Set, error) {
	s, err := o.sourceAt(file)
	if err != nil {
		return nil, err
	}
	return scene.OpenPacks(s.Volume, s.File, s.Options)
}

// ReadPack returns the pack in an archive or a source folder.
func ReadPack(source string) (p *pack.Pack, err error) {
	if err := pack.RefuseURL(source); err != nil {
		return nil, err
	}
	if filepath.Base(source) == pack.SourceFile {
		source = filepath.Dir(source)
	}
	v, name, err := locate(source)
	if err == nil && IsFolder(source) {
		project := func() string {
			root, _ := scene.Root(v, path.Join(name, pack.SourceFile), scene.Options{}) // without one it is the folder itself
			return root
		}
		check := func(file string) error { return links.Confine(v, file, "pack", name, project) }
		p, err = pack.ReadFolder(links.Guard{FS: v, Check: check}, name, nil)
	} else if err == nil {
		p, err = archive.Read(v, name)
	}
	return p, InFile(source, err)
}
