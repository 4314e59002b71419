package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

// ReadFolder returns the pack in a source folder, or in one that holds an unzipped archive.
// OnFile, unless it is nil, is told of each file that the pack depends on, even a missing
// one. Errors leave naming the folder to the caller.
func ReadFolder(fsys fs.FS, dir string, onFile func(name string)) (*Pack, error) {
	f := &folder{fsys: fsys, dir: dir, onFile: onFile}
	if f.has(SourceFile) {
		return f.readSource()
	} else if f.has(ManifestFile) {
		return Read(f.readMember)
	}
	return nil, fmt.Errorf("the folder is not a pack, as it has no %s", SourceFile)
}

type folder struct {
	fsys   fs.FS
	dir    string
	onFile func(name string)
	bytes  int64 // read so far
}

func (f *folder) note(name string) string {
	name = path.Join(f.dir, name)
	if f.onFile != nil {
		f.onFile(name)
	}
	return name
}

func (f *folder) has(name string) bool {
	_, err := fs.Stat(f.fsys, f.note(name))
	return err == nil
}

func (f *folder) read(name string) ([]byte, error) {
	file := f.note(name)
	if info, err := fs.Stat(f.fsys, file); err == nil {
		if f.bytes += info.Size(); f.bytes > MaxBytes {
			return nil, errTooLarge
		}
	}
	data, err := textfile.Bytes(f.fsys, file)
	if err != nil {
		return nil, inFile(name, err)
	}
	return data, nil
}

// readMember takes a name from a manifest.
func (f *folder) readMember(name string) ([]byte, error) {
	if !fs.ValidPath(name) || strings.ContainsAny(name, `\:`) {
		return nil, checkPath(name)
	}
	return f.read(name)
}

func (f *folder) settings() (settings value.Value, includes func(string) bool, err error) {
	data, err := f.read(SourceFile)
	if err == nil {
		settings, err = parseAs("pack-source", SourceFile, data)
	}
	if err != nil {
		return settings, nil, err
	}
	var roles []value.Member
	for role, files := range settings.Get("provides").Members() {
		if files.Kind() == value.KindString {
			files = value.Array(files)
		}
		roles = append(roles, value.M(role, files))
	}
	include, err1 := anyGlob(settings.Get("include"))
	exclude, err2 := anyGlob(settings.Get("exclude"))
	return settings.With(value.M("provides", value.Object(roles...))), func(name string) bool {
		return !IsHidden(name) && include.MatchString(name) && !exclude.MatchString(name)
	}, errors.Join(err1, err2)
}

func anyGlob(globs value.Value) (*regexp.Regexp, error) {
	var patterns []string
	for _, glob := range globs.Elements() {
		patterns = append(patterns, globPattern(glob.Text()))
	}
	return regexp.Compile(`(?s)^(?:` + strings.Join(patterns, "|") + `)$`)
}

// Includes reports whether a source folder would take a file, by its path there, into its pack.
func Includes(fsys fs.FS, dir, name string) bool {
	_, includes, err := (&folder{fsys: fsys, dir: dir}).settings()
	return err == nil && includes(name)
}

func (f *folder) readSource() (*Pack, error) {
	settings, includes, err := f.settings()
	if err != nil {
		return nil, err
	}
	var paths []string
	err = fs.WalkDir(f.fsys, f.dir, func(file string, d fs.DirEntry, err error) error {
		switch name := strings.TrimPrefix(file, f.dir+"/"); {
		case err != nil, file == f.dir:
			return err
		case d.IsDir() && IsHidden(name):
			return fs.SkipDir
		case d.Type().IsRegular() && includes(name):
			paths = append(paths, name)
		}
		return nil
	})
	if err == nil {
		err = checkPaths(paths)
	}
	if err != nil {
		return nil, err
	}
	p := newPack(settings, settings.Get("solid").Bool())
	for _, name := range paths {
		data, err := f.read(name)
		if err != nil {
			return nil, err
		}
		p.files[name] = entry{data: data, sha: Hash(data)}
	}
	document.EachPackPath(settings, func(file string, place ...string) {
		if _, ok := p.files[file]; !ok && err == nil {
			reason := spell.Suffix(file, paths)
			if f.has(file) {
				reason = `: it is hidden or a link, or "include" and "exclude" leave it out`
			}
			err = inFile(SourceFile, value.Within(fmt.Errorf("the pack has no file %q%s", file, reason), place...))
		}
	})
	if err != nil {
		return nil, err
	}
	p.addSidecars()
	return p, nil
}

// addSidecars gives each asset's main file its id and its variants.
func (p *Pack) addSidecars() {
	const maxSidecarBytes = 1 << 20
	explicit := p.about.Get("ids")
	var found []value.Member
	taken := map[string]bool{}
	for _, name := range p.Paths() {
		data := p.files[name].data
		if path.Ext(name) != ".json" || len(data) > maxSidecarBytes {
			continue
		}
		doc, _ := parse(data)
		id, files := doc.Get("id"), doc.Get("files")
		main := path.Join(path.Dir(name), files.Get("main").Text())
		e, included := p.files[main]
		if !included || document.KindOf(doc) != "asset" || document.Check("asset", doc) != nil { // Verify reports a broken one
			continue
		}
		for variant, relative := range files.Get("variants").Members() {
			if file := path.Join(path.Dir(name), relative.Text()); p.files[file].sha != "" {
				e.variants = e.variants.With(value.M(variant, value.String(file)))
			}
		}
		p.files[main] = e
		if !taken[id.Text()] && !explicit.Get(id.Text()).Defined() {
			found, taken[id.Text()] = append(found, value.M(id.Text(), value.String(main))), true
		}
	}
	p.about = p.about.With(value.M("ids", value.Merge(explicit, value.Object(found...))))
}
