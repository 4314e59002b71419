package guest

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/bridge/play"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/kernel"
)

// soundWorld returns the world, or the fault that has left it in the middle of a tick.
func (g *Game) soundWorld() (*kernel.World, error) {
	w, err := g.World()
	if err != nil {
		return nil, err
	}
	return w, w.Fault()
}

// Hash returns the state hash.
func (g *Game) Hash() (string, error) {
	w, err := g.soundWorld()
	if err != nil {
		return "", err
	}
	hash := w.Hash()
	return hash, w.Fault() // a provider may have failed in the hash
}

// Save returns the text of a keyframe. It refuses to make one that could not be loaded.
func (g *Game) Save() (string, error) {
	if _, err := g.soundWorld(); err != nil {
		return "", err
	}
	k, err := g.Keyframe()
	if err != nil {
		return "", err
	}
	if k.NeedsReplay() {
		return "", errors.New(`the game cannot be saved: a script does not declare "checkpoint": "state", so its run can only be replayed from tick 0`)
	}
	file := k.Bytes()
	return unsafe.String(unsafe.SliceData(file), len(file)), nil // nothing else has file
}

// RecordInto records straight into a file, so that a host that crashes leaves what it had.
func (g *Game) RecordInto(file string) error {
	switch err := g.CheckRecordable(); {
	case err != nil:
		return err
	case file == "":
		return play.BadArgument("the recording's path is empty")
	case atomicfile.Occupied(file) && !open.IsRecording(file):
		return fmt.Errorf("this would write over %s, which is not a recording; give it a name such as run%s", file, open.RecordingExtension)
	}
	out, finish, err := atomicfile.Live(file)
	if err != nil {
		return err
	}
	if err := g.Record(out); err != nil {
		return finish(err)
	}
	g.finishFile = finish
	return nil
}

// FinishRecording completes the file, if one is being written.
func (g *Game) FinishRecording() error {
	finish := g.finishFile
	if finish == nil {
		return nil
	}
	g.finishFile = nil
	return finish(g.StopRecording())
}
