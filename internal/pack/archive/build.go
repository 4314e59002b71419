package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/pack"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

// IndexFile lists the packs that were built into a folder.
const IndexFile = "index.json"

// Build writes a pack into a folder as ID-HEX.zip, and returns that file's path. It updates
// the folder's index, and deletes the build of the pack that the index had.
func Build(p *pack.Pack, dir string, solid bool) (string, error) {
	data, err := Bytes(p, solid)
	if err != nil {
		return "", err
	}
	indexFile := filepath.Join(dir, IndexFile)
	index, err := readIndex(dir)
	if err != nil {
		return "", fmt.Errorf("%s is not an index of packs, and was kept: %w", indexFile, err)
	}
	name := fmt.Sprintf("%s-%.12s.zip", p.ID(), strings.TrimPrefix(pack.Hash(data), "sha256:"))
	file := filepath.Join(dir, name)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", atomicfile.CannotWrite(file, err)
	}
	if err := atomicfile.Write(file, data); err != nil {
		return "", err
	}
	listed := value.Object(value.M("version", value.String(p.Version())), value.M("file", value.String(name)),
		value.M("contentHash", value.String(p.ContentHash())), value.M("size", value.Int(len(data))))
	var packs []value.Member
	for id, entry := range index.Get("packs").With(value.M(p.ID(), listed)).Members() {
		packs = append(packs, value.M(id, entry))
	}
	slices.SortFunc(packs, func(a, b value.Member) int { return value.Compare(a.Key, b.Key) })
	if err := atomicfile.Write(indexFile, append(index.With(value.M("packs", value.Object(packs...))).AppendIndented(nil), '\n')); err != nil {
		return "", err
	}
	// An edited index must not choose any other file to delete.
	isBuild := regexp.MustCompile(`^` + regexp.QuoteMeta(p.ID()) + `-[0-9a-f]{12}\.zip$`).MatchString
	if previous := index.Get("packs").Get(p.ID()).Get("file").Text(); previous != name && isBuild(previous) {
		if err := os.Remove(filepath.Join(dir, previous)); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return file, nil
}

func readIndex(dir string) (value.Value, error) {
	if _, err := os.Stat(filepath.Join(dir, IndexFile)); err != nil {
		return value.MustParse(`{"format": "molen/pack-index@1", "packs": {}}`), nil //nolint:nilerr // writing says what else is wrong
	}
	index, _, err := textfile.JSON(os.DirFS(dir), IndexFile)
	if err == nil {
		err = document.FirstIssue(document.Check("pack-index", index))
	}
	return index, err
}
