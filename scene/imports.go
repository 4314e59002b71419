package scene

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

// importFile is [scripting.Options].Import. Files go by the names that messages show.
func (l *loader) importFile(from, relative string) (name, source string, err error) {
	i := slices.IndexFunc(l.files, func(file string) bool { return l.display(file) == from })
	if i < 0 {
		return "", "", errors.New(`inline code cannot import; move it to a file, and give the script a "path"`)
	}
	for _, candidate := range candidates(relative) {
		file, err := l.resolve(l.files[i], candidate)
		if outside, ok := errors.AsType[*value.Error](err); ok {
			return "", "", fmt.Errorf("%s; expected %s", outside.Message, outside.Expected)
		}
		l.input(file)
		if info, err := fs.Stat(l.fsys, file); errors.Is(err, fs.ErrPermission) || err == nil && !info.IsDir() {
			if source, err = l.module(file); strings.HasSuffix(file, ".d.ts") {
				source = "" // it holds only types
			}
			l.codeTexts = append(l.codeTexts, source)
			return l.display(file), source, err
		}
	}
	return "", "", l.noSuchModule(path.Join(path.Dir(l.files[i]), relative))
}

// module gives JSON without its layout and comments, which are no part of an identity.
func (l *loader) module(file string) (string, error) {
	if !strings.HasSuffix(file, ".json") {
		return l.code(file)
	}
	doc, err := l.parse(file)
	if err != nil {
		return "", err
	}
	return doc.String(), nil
}

// candidates returns the files that an import may mean, in TypeScript's order.
func candidates(relative string) []string {
	index := []string{relative + "/index.ts", relative + "/index.js"}
	if last := relative[strings.LastIndex(relative, "/")+1:]; last == "" || last == "." || last == ".." {
		return index
	}
	switch path.Ext(relative) {
	case ".ts", ".mjs", ".json":
		return []string{relative}
	case ".js":
		stem := strings.TrimSuffix(relative, ".js")
		return []string{stem + ".ts", relative, stem + ".d.ts"}
	}
	return append([]string{relative + ".ts", relative + ".js", relative + ".d.ts"}, index...)
}

func (l *loader) noSuchModule(file string) error {
	var nearby []string
	entries, err := fs.ReadDir(l.fsys, path.Dir(file))
	if strings.Contains(file, `\`) {
		return errors.New(`write / between folders, not \`)
	} else if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no file %s: %w", l.display(file), textfile.Missing(l.fsys, file, textfile.WithoutPath(err)))
	}
	for _, entry := range entries {
		name := entry.Name()
		likeness := cmp.Or(textfile.Likeness(path.Base(file), name), textfile.Likeness(path.Base(file)+path.Ext(name), name))
		switch extension := path.Ext(name); {
		case likeness != "":
			return fmt.Errorf("there is no file %s; %s", l.display(file), likeness)
		case name == path.Base(file) && !entry.IsDir():
			return errors.New("only .ts, .js and .json files can be imported")
		case name == path.Base(file):
			return fmt.Errorf("the folder %s has no index.ts or index.js", l.display(file))
		case extension == ".json" && name == path.Base(file)+extension:
			return fmt.Errorf("a JSON file is imported with its extension; did you mean %q?", name)
		case extension == ".json" || extension == ".ts" || extension == ".js":
			if path.Ext(file) == "" && extension != ".json" {
				name = strings.TrimSuffix(name, extension)
			}
			nearby = append(nearby, name)
		}
	}
	shown := l.display(file)
	if path.Ext(file) == "" {
		shown += ".ts or .js"
	}
	return fmt.Errorf("there is no file %s%s", shown, spell.Suffix(path.Base(file), nearby))
}
