package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
)

const recordingExtension = ".mrec"

// isRecording goes by a file's name or, if that does not tell, by what it holds.
func isRecording(file string) bool {
	if extension := filepath.Ext(file); extension == recordingExtension || extension == ".json" {
		return extension == recordingExtension
	}
	_, closer, err := readRecording(file)
	if err != nil {
		return errors.Is(err, replay.ErrDamaged)
	}
	_ = closer.Close()
	return true
}

// needsScene reports whether a file is a recording, other than a desync report,
// which has something to say by itself.
func needsScene(file string) bool {
	if !isRecording(file) {
		return false
	}
	recording, closer, err := readRecording(file)
	if err != nil {
		return true
	}
	_ = closer.Close()
	return recording.Summary().Origin != matchfile.OriginDesync
}

// openRecording opens a recording, and warns if it was cut short.
func (s *session) openRecording(file string) (*replay.Recording, io.Closer, error) {
	recording, closer, err := readRecording(file)
	if err != nil {
		return nil, nil, inFile(file, textfile.WithoutPath(err))
	}
	if summary := recording.Summary(); !summary.Complete {
		s.warn(fmt.Sprintf("%s was cut short, or is still being written; its first %d ticks are whole", file, summary.Steps))
	}
	return recording, closer, nil
}

func readRecording(file string) (*replay.Recording, io.Closer, error) {
	info, err := os.Stat(file)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, errors.New("expected a recording in a plain file, not a folder or a pipe")
	}
	in, err := os.Open(file)
	if err != nil {
		return nil, nil, err
	}
	recording, err := replay.Open(in, info.Size())
	if err != nil {
		_ = in.Close()
		return nil, nil, err
	}
	return recording, in, nil
}

// startRecording records w's steps straight into a file, so that a run that is
// killed leaves what it had. Stop completes the file.
func startRecording(file string, w *kernel.World, opts replay.RecordOptions) (stop func() error, err error) {
	if atomicfile.Occupied(file) && !isRecording(file) {
		return nil, fmt.Errorf("--record would write over %s, which is not a recording; give it a name such as run%s", file, recordingExtension)
	}
	out, finish, err := atomicfile.Live(file)
	if err != nil {
		return nil, err
	}
	recorder, err := replay.NewRecorder(out, w, opts)
	if err != nil {
		return nil, finish(err)
	}
	return func() error { return finish(recorder.Close()) }, nil
}
