package wasm

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting"
	"github.com/molen-sim/molen/value"
)

// A Bundle holds files by their slash-separated paths. TypeScript stays in it
// as written, so that a scene keeps its identity and errors their lines.
type Bundle map[string][]byte

// FS returns the bundle as a file system.
func (b Bundle) FS() fs.FS {
	files := fstest.MapFS{"go.mod": {}} // lets a path lead anywhere in the bundle
	for name, data := range b {         //dmath:allow it fills another map
		files[name] = &fstest.MapFile{Data: data}
	}
	return files
}

// transpiledName depends on the source, so an edited script never runs stale code.
func transpiledName(source string) string {
	return fmt.Sprintf("transpiled/%x.js", sha256.Sum256([]byte(source)))
}

// keeping returns a transpiler that leaves its work in the bundle.
func (b Bundle) keeping(transpile scripting.Transpiler) scripting.Transpiler {
	return func(file, source string) (string, []byte, error) {
		js, sourceMap, err := transpile(file, source)
		if err == nil {
			name := transpiledName(source)
			b[name], b[name+".map"] = []byte(js), sourceMap
		}
		return js, sourceMap, err
	}
}

// Add copies a fixture and all that it needs from fsys, and transpiles its TypeScript.
func (b Bundle) Add(fsys fs.FS, fixture string, transpile scripting.Transpiler) error {
	_, s, err := open(fsys, fixture, scene.Options{TypeScript: b.keeping(transpile)})
	if err != nil {
		return fmt.Errorf("%s: %w", fixture, err)
	}
	files := []string{fixture}
	checksums, _, _ := corpus.Companions(fixture)
	if _, err := fs.Stat(fsys, checksums); !errors.Is(err, fs.ErrNotExist) {
		files = append(files, checksums)
	}
	if s != nil {
		files = append(files, s.Files()...)
	}
	for _, file := range files {
		if b[file], err = fs.ReadFile(fsys, file); err != nil {
			return err
		}
	}
	if s != nil {
		maps.Copy(b, s.PackFiles())
	}
	return nil
}

// Open returns one of the bundle's fixtures, and what builds its world.
func (b Bundle) Open(fixture string, plugins ...kernel.Plugin) (*replay.Fixture, replay.Build, error) {
	f, s, err := open(b.FS(), fixture, scene.Options{TypeScript: b.transpiled, Plugins: plugins})
	if err != nil || s == nil {
		return f, nil, err
	}
	return f, s.Build, nil
}

// Replay runs one of the bundle's fixtures, and holds it to its result and to the
// companions that the bundle has.
func (b Bundle) Replay(fixture string, plugins ...kernel.Plugin) (*replay.Report, error) {
	f, build, err := b.Open(fixture, plugins...)
	if err != nil {
		return nil, err
	}
	checksums, trace, assertions := corpus.Companions(fixture)
	if data, there := b[checksums]; there && f.Expected != nil {
		if f.Expected.Checksums, err = replay.ParseChecksums(data); err != nil {
			return nil, fmt.Errorf("%s: %w", checksums, err)
		}
	}
	var opts replay.Options
	if data, there := b[trace]; there {
		if opts.Trace, err = replay.Open(bytes.NewReader(data), int64(len(data))); err != nil {
			return nil, fmt.Errorf("%s: %w", trace, err)
		}
	}
	if _, there := b[assertions]; there {
		doc, _, err := textfile.JSON(b.FS(), assertions)
		if err == nil {
			err = f.Assert(doc)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", assertions, err)
		}
	}
	return f.Verify(context.Background(), build, opts)
}

func (b Bundle) transpiled(file, source string) (string, []byte, error) {
	name := transpiledName(source)
	js, ok := b[name]
	if !ok {
		return "", nil, fmt.Errorf("%s: this build cannot transpile TypeScript, and the files lack %s; \"molen export\" makes it", file, name)
	}
	return string(js), b[name+".map"], nil
}

// open reads a fixture and its scene, which is nil if it names none.
func open(fsys fs.FS, file string, opts scene.Options) (*replay.Fixture, *scene.Scene, error) {
	text, err := textfile.Read(fsys, file)
	if err != nil {
		return nil, nil, err
	}
	doc, _, err := value.ParseDocument(text)
	if err != nil {
		return nil, nil, err
	}
	f, err := replay.FixtureFromJSON(doc)
	if err != nil || f.Scene == "" {
		return f, nil, err
	}
	sceneFile, opts, err := scene.ResolveFixture(fsys, file, f, opts)
	if err != nil {
		return nil, nil, err
	}
	s, err := scene.Load(fsys, sceneFile, opts)
	return f, s, err
}
