package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/bridge/wasm"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scripting/typescript"
)

const (
	workloads    = "bench/testdata"
	bundleFile   = "bundle.json"
	tamperedFrom = "testdata/conformance/lifetime-expiry/case.replay.json"
	tamperedTick = 3
)

// A suite is the fixtures, copied with all that they need. Every target reads
// the same copy, in which each fixture has a hash for every tick.
type suite struct {
	fixtures []string // slash-separated, within the copy
	tampered string   // a fixture in which only one tick's hash is wrong
}

func findFixtures(fsys fs.FS, folders ...string) (found []string, err error) {
	for _, folder := range folders {
		before := len(found)
		err := fs.WalkDir(fsys, folder, func(name string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(name, ".replay.json") {
				found = append(found, name)
			}
			return err
		})
		if err != nil || len(found) == before {
			return nil, errors.Join(fmt.Errorf("found no fixture in %s", folder), err)
		}
	}
	return found, nil
}

func (b *builder) prepare(ctx context.Context, withWorkloads bool) (s suite, err error) {
	checkout, folders := os.DirFS(b.root), []string{"testdata", "samples"}
	if withWorkloads {
		folders = append(folders, workloads)
	}
	s.tampered = path.Join(path.Dir(tamperedFrom), "tampered.replay.json")
	if s.fixtures, err = findFixtures(checkout, folders...); err != nil {
		return s, err
	}
	bundle := wasm.Bundle{}
	for _, name := range s.fixtures {
		if err := bundle.Add(checkout, name, typescript.Transpile); err != nil {
			return s, err
		}
	}
	for _, name := range s.fixtures {
		if err := hashEveryTick(ctx, bundle, name); err != nil {
			return s, fmt.Errorf("%s: %w", name, err)
		}
	}
	if bundle[s.tampered], err = tamper(bundle); err != nil {
		return s, err
	}
	if err := errors.Join(os.RemoveAll(b.files()), os.CopyFS(b.files(), bundle.FS())); err != nil {
		return s, err
	}
	return s, writeBundle(filepath.Join(b.dir, bundleFile), bundle)
}

// hashEveryTick records the ticks of a fixture that pins only its last one.
func hashEveryTick(ctx context.Context, bundle wasm.Bundle, name string) error {
	f, build, err := bundle.Open(name)
	if err != nil {
		return err
	}
	pinned := f.Expected
	if pinned == nil {
		return errors.New("it has not been recorded")
	}
	if int64(len(pinned.TickHashes)) >= f.Ticks {
		return nil
	}
	if err := f.Record(ctx, build, nil, replay.Options{}); err != nil {
		return err
	}
	pinned.TickHashes = append(pinned.TickHashes, f.Expected.TickHashes[len(pinned.TickHashes):]...)
	f.Expected = pinned
	bundle[name] = []byte(f.JSON().String())
	return nil
}

func tamper(bundle wasm.Bundle) ([]byte, error) {
	f, _, err := bundle.Open(tamperedFrom)
	if err != nil {
		return nil, err
	}
	f.Expected.TickHashes[tamperedTick] = "sha256:" + strings.Repeat("0", 64)
	return []byte(f.JSON().String()), nil
}

// writeBundle gives each byte as one character, as the shells have no base64.
func writeBundle(file string, bundle wasm.Bundle) error {
	texts := map[string]string{}
	for name, data := range bundle {
		var text strings.Builder
		for _, b := range data {
			text.WriteRune(rune(b))
		}
		texts[name] = text.String()
	}
	data, err := json.Marshal(texts)
	if err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o644)
}

// at returns the fixtures that are run at a pace.
func (s suite) at(p pace) []string {
	return slices.DeleteFunc(slices.Clone(s.fixtures), func(name string) bool {
		if p == slow {
			return !slices.ContainsFunc(sampled, func(part string) bool { return strings.Contains(name, part) })
		}
		return p == medium && strings.HasPrefix(name, workloads)
	})
}
