package corpus

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/spell"
)

// Unused returns a message for each file in a folder, or below it, that looks meant
// to check something, and that replaying the folder passes over: a companion without
// its fixture, and a fixture or assertions under another name.
//
// Assertions and traces also serve other commands. They are left alone in a folder
// without fixtures, and so is NAME.assert.json beside NAME.commands.json.
func Unused(folder string) (messages []string, err error) {
	files, err := walk(folder)
	stems := map[string][]string{} // the fixtures of each folder, less their suffix
	for _, file := range files {
		if stem, isFixture := strings.CutSuffix(filepath.Base(file), fixtureSuffix); isFixture {
			stems[filepath.Dir(file)] = append(stems[filepath.Dir(file)], stem)
		}
	}
	for _, file := range files {
		if why := whyUnused(file, stems[filepath.Dir(file)]); why != "" {
			messages = append(messages, fmt.Sprintf("nothing uses %s: %s", file, why))
		}
	}
	return messages, err
}

func whyUnused(file string, stems []string) string {
	name := filepath.Base(file)
	if info, err := os.Stat(file); err == nil && info.IsDir() { // a link, which the walk does not follow
		if fixtures, _ := Find(file); len(fixtures) > 0 {
			return "it is a link to a folder of fixtures, and links to folders are not followed; name it as an argument"
		}
		return ""
	}
	for _, suffix := range []string{checksumsSuffix, traceSuffix, assertionsSuffix} {
		stem, isCompanion := strings.CutSuffix(name, suffix)
		switch {
		case !isCompanion:
			continue
		case slices.Contains(stems, stem),
			suffix == checksumsSuffix && declaredKind(strings.TrimSuffix(file, suffix)) == "replay", // which is reported itself
			len(stems) == 0 && suffix != checksumsSuffix,
			suffix == assertionsSuffix && exists(strings.TrimSuffix(file, suffix)+".commands.json"):
			return ""
		}
		var names []string
		for _, other := range stems {
			names = append(names, other+suffix)
		}
		return fmt.Sprintf("there is no %s beside it%s", stem+fixtureSuffix, spell.Suffix(name, names))
	}
	if strings.HasSuffix(name, fixtureSuffix) || !strings.EqualFold(filepath.Ext(name), ".json") {
		return ""
	}
	switch kind := declaredKind(file); {
	case kind == "replay":
		return "it is a fixture, but a folder stands only for files named *" + fixtureSuffix
	case kind == "assert" && len(stems) > 0:
		return fmt.Sprintf("it holds assertions, but those of %s are read from %s", stems[0]+fixtureSuffix, stems[0]+assertionsSuffix)
	}
	return ""
}

var formatMember = regexp.MustCompile(`"format"\s*:\s*"molen/(\w+)@`)

// declaredKind returns the kind of document that a file's start names, or "".
func declaredKind(file string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() { // to open a pipe would wait
		return ""
	}
	in, err := os.Open(file)
	if err != nil {
		return ""
	}
	defer in.Close()
	start, _ := io.ReadAll(io.LimitReader(in, 4<<10))
	if found := formatMember.FindSubmatch(start); found != nil {
		return string(found[1])
	}
	return ""
}
