package cli

import (
	"context"
	"path"
	"strings"

	"github.com/molen-sim/molen/cli/internal/viewer"
	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/textfile"
)

// recheck opens the runs again, since a fixture and its companions may have changed too. It
// reports whether the viewer now shows those.
func (v *viewServer) recheck(ctx context.Context, shown *viewer.Viewer) (replaced bool, err error) {
	if !shown.Checks() {
		return false, nil
	}
	old := v.runs
	v.runs = nil
	sources, err := v.openAll(v.args)
	if err == nil {
		replaced, err = shown.Recheck(ctx, sources...)
	}
	if !replaced {
		old, v.runs = v.runs, old
	}
	for _, run := range old {
		run.Close()
	}
	return replaced, err
}

// watchFixture watches a fixture and the files that may lie beside it.
func (v *viewServer) watchFixture(fixture string) {
	v.addInput(fixture)
	for _, find := range []func(string) (string, bool){corpus.Assertions, corpus.Checksums, corpus.Trace} {
		if file, _ := find(fixture); file != "" {
			v.addInput(file)
		}
	}
}

// filesOf names each file as messages do, and as a stored trace does: from the scene's folder.
func filesOf(g open.Game) (files []viewer.File) {
	add := func(name string, read func() (string, error)) {
		names := []string{document.Escape(g.Volume.Display(name)), strings.TrimPrefix(name, path.Dir(g.Source.File)+"/")}
		files = append(files, viewer.File{Names: names, Read: read})
	}
	for _, name := range g.Scene.Files() {
		add(name, func() (string, error) { return textfile.Read(g.Volume, name) })
	}
	for name, data := range g.Scene.FilesInPacks() {
		add(name, func() (string, error) { return textfile.Decode(data) })
	}
	return files
}

// assertionsOf returns the file beside a fixture, or nil.
func assertionsOf(fixture string) *viewer.File {
	file, there := corpus.Assertions(fixture)
	if !there {
		return nil
	}
	return &viewer.File{Names: []string{file}, Read: func() (string, error) { return open.ReadText(file) }}
}
