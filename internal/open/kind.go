package open

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/open/bundle"
	"github.com/molen-sim/molen/internal/state/packed"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A Kind is what a file holds. A JSON document's is the one that it states, such as
// "project" or "commands". It is "" for a file that is missing or states none.
type Kind string

// The kinds that commands tell apart.
const (
	Scene     Kind = "scene"
	Fixture   Kind = "replay"
	Keyframe  Kind = "keyframe"
	Recording Kind = "recording"
	Bundle    Kind = "bundle"
	Folder    Kind = "folder"
)

// RecordingExtension ends the usual name of a recording.
const RecordingExtension = ".mrec"

// Sniff returns a file's kind, and its content if that is JSON. It leaves a file that
// cannot be read to whoever opens it, who says why.
func Sniff(file string) (Kind, value.Value) {
	return sniff(file, func(text string) value.Value {
		doc, _ := value.Parse(text)
		return doc
	})
}

// IsKeyframe is what [Sniff] would say, without the memory for a large world's document.
func IsKeyframe(file string) bool {
	kind, _ := sniff(file, func(text string) value.Value {
		header, _, _, _ := packed.Parse(text, "entities", func(value.Value) {})
		return header
	})
	return kind == Keyframe
}

func sniff(file string, parse func(text string) value.Value) (Kind, value.Value) {
	kind := unparsedKind(file)
	if info, err := os.Stat(file); kind != "" || err == nil && !info.Mode().IsRegular() { // a pipe can be read only once
		return kind, value.Value{}
	}
	text, _ := ReadText(file)
	doc := parse(text)
	return documentKind(file, doc), doc
}

// IsRecording is what [Sniff] would say, without the cost of parsing a document.
func IsRecording(file string) bool { return unparsedKind(file) == Recording }

// IsDesyncReport reports whether a file is a recording that has something to say with no game.
func IsDesyncReport(file string) bool {
	recording, closer, err := readRecording(file)
	if err != nil {
		return false
	}
	_ = closer.Close()
	return recording.Summary().Origin == matchfile.OriginDesync
}

// IsFolder reports whether a file is there, and is a folder.
func IsFolder(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir()
}

// IsMissing reports whether a file cannot be found.
func IsMissing(file string) bool {
	_, err := os.Stat(file)
	return err != nil
}

// IsBundle goes by the name alone.
func IsBundle(file string) bool { return strings.EqualFold(filepath.Ext(file), bundle.Extension) }

// CheckName refuses to write a keyframe or a recording under a name that stands for another
// kind of file, since no command would open it.
func CheckName(flag, file string, kind Kind) error {
	extension := strings.ToLower(filepath.Ext(file))
	switch {
	case kind == Recording && (extension == ".json" || IsBundle(file)):
		return Misusef("%s writes a recording, which %s is no name for; give it one such as run%s\n  → molen fixture makes a fixture of a recording", flag, file, RecordingExtension)
	case kind == Keyframe && (extension == RecordingExtension || IsBundle(file) || strings.HasSuffix(file, ".replay.json")):
		return Misusef("%s writes a keyframe, which %s is no name for; give it one such as save.json", flag, file)
	}
	return nil
}

// unparsedKind goes by a file's name or, if that does not tell, by whether it opens
// as a recording. It returns "" for what may be a document.
func unparsedKind(file string) Kind {
	switch extension := strings.ToLower(filepath.Ext(file)); {
	case IsFolder(file):
		return Folder
	case IsBundle(file):
		return Bundle
	case extension == RecordingExtension:
		return Recording
	case extension == ".json":
		return ""
	}
	_, closer, err := readRecording(file)
	if err == nil {
		_ = closer.Close()
	} else if !errors.Is(err, replay.ErrDamaged) {
		return ""
	}
	return Recording
}

// documentKind trusts the name of a fixture that is too broken to state its kind.
func documentKind(file string, doc value.Value) Kind {
	kind := Kind(document.KindOf(doc))
	if (kind == "" || kind == "commands") && strings.HasSuffix(file, ".replay.json") {
		return Fixture
	}
	return kind
}
