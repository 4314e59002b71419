package cli

import (
	"fmt"
	"strings"

	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A fixtureFile is a fixture, where it came from, and what it runs on.
type fixtureFile struct {
	*replay.Fixture
	game
	file, text string
	doc        value.Value
}

// openFixture reads a fixture, its scene, and any assertions beside it.
func (s *session) openFixture(file string) (f *fixtureFile, err error) {
	f = &fixtureFile{file: file}
	if f.text, err = readText(file); err != nil {
		return nil, err
	}
	if f.doc, err = s.parseJSON(file, f.text); err != nil {
		return nil, err
	}
	if f.Fixture, err = replay.FixtureFromJSON(f.doc); err != nil {
		return nil, inFile(file, err)
	}
	if f.Keyframe != nil {
		if err := s.seed.against(f.Keyframe.Config().Seed, "its keyframe"); err != nil {
			return nil, inFile(file, err)
		}
	}
	f.Seed = value.Merge(f.Seed, s.seed.seed)
	if f.game, err = s.gameOfFixture(file, f.Fixture, s.loadScene); err != nil {
		return nil, err
	}
	if assertions, there := corpus.Assertions(file); there {
		_, err = readDocument(s, assertions, func(doc value.Value) (any, error) { return nil, f.Assert(doc) })
	}
	return f, err
}

// holdsFixture leaves a file that cannot be read to the scene loader, which says why.
func holdsFixture(file string) bool {
	text, _ := readText(file)
	doc, _, _ := value.ParseDocument(text)
	return document.KindOf(doc) == "replay" || strings.HasSuffix(file, ".replay.json")
}

// warnOfDrift warns if a world, some steps into a fixture, is not as recorded.
func (s *session) warnOfDrift(f *replay.Fixture, w *kernel.World, steps int64) {
	var recorded string
	if e := f.Expected; e != nil && steps == f.Ticks {
		recorded = e.StateHash
	} else if e != nil && steps > 0 && steps <= int64(len(e.TickHashes)) {
		recorded = e.TickHashes[steps-1]
	}
	if recorded != "" && recorded != w.Hash() {
		s.warn(fmt.Sprintf("this is the run of today's build, which by tick %d has left the recorded one; molen replay says why", w.Tick()))
	}
}
