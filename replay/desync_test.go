package replay_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

func taken(w *kernel.World) *keyframe.Keyframe { return must.Get(keyframe.Take(w)) }

// shop is the till, with state that only a checksum sees.
func shop(m kernel.Match) (*kernel.World, error) {
	w, cache := must.Get(till()(m)), value.Int(1)
	sign := value.Object(value.M("sign", value.Object(value.M("a", value.Int(0)), value.M("b", value.Int(2)))))
	s := must.Get(w.Save())
	s.Entities = append(s.Entities, kernel.Entity{ID: "door", Components: sign})
	return w, errors.Join(w.Load(s), w.AddProvider(kernel.Provider{
		Name: "cache", Unhashed: true, Save: func() value.Value { return cache },
		Load: func(saved value.Value) (func(), error) { return func() { cache = saved }, nil },
	}))
}

// quarrel plays ticks 0 to 5 on two peers, and then spoils the state of each.
func quarrel(spoil ...func(*kernel.State)) (run matchfile.Run, peers [2]matchfile.Peer) {
	for i, name := range []string{"ann", "bob"} {
		w := must.Get(shop(kernel.Match{Seed: value.Int(3)}))
		for range 5 {
			must.Do(w.Step())
		}
		run = matchfile.Run{Header: matchfile.HeaderOf(w), Start: taken(w), Ticks: [][]kernel.Command{{payment(1, 5, 2)}}}
		must.Do(w.Step(run.Ticks[0]...))
		if s := must.Get(w.Save()); spoil[i] != nil {
			spoil[i](s)
			must.Do(w.Load(s))
		}
		peers[i] = matchfile.Peer{Name: name, Engine: "v" + name, Platform: "linux/386", Checksum: w.Checksum(), State: taken(w)}
	}
	return run, peers
}

func judged(t *testing.T, build replay.Build, run matchfile.Run, peers [2]matchfile.Peer) *replay.Report {
	t.Helper()
	report := must.Get(opened(must.Get(matchfile.Desync(run, peers[0], peers[1], false))).Verify(t.Context(), build, replay.Options{}))
	if report.Verdict != replay.Desync || report.Passed() || report.Tick.Or(0) != 5 {
		t.Errorf("want a desync at tick 5, got:\n%v", report)
	}
	return report
}

func signed(members ...value.Member) func(*kernel.State) {
	return func(s *kernel.State) {
		s.Entities[1].Components = value.Object(value.M("sign", value.Object(members...)))
	}
}

func flipBit(s *kernel.State) {
	transform := s.Entities[0].Components.Get("transform")
	x := math.Float64frombits(math.Float64bits(transform.Get("pos").At(0).Float()) ^ 1)
	pos := value.Array(value.Number(x), value.Int(0), value.Int(0))
	s.Entities[0].Components = value.Object(value.M("transform", transform.With(value.M("pos", pos))))
}

func TestDesyncNamesFieldAndPeer(t *testing.T) {
	b := value.M("b", value.Int(2))
	for _, c := range []struct {
		spoil         func(*kernel.State)
		field, phrase string
	}{
		{flipBit, "till.transform.pos[0]", `last written at tick 5 by system "interest"`},
		{signed(value.M("a", value.Number(math.Copysign(0, -1))), b), "door.sign.a", "the sign of zero"},
		{signed(b, value.M("a", value.Int(0))), "door.sign", "the order of members"},
		{func(s *kernel.State) { s.Providers = s.Providers.With(value.M("cache", value.Int(2))) }, "$world.cache", "nothing changes it"},
		{func(s *kernel.State) { s.Rand[0]++ }, "$world.rng", "vbob on linux/386"},
		{func(s *kernel.State) { slices.Reverse(s.Entities) }, "$world.entityOrder", `["door","till"]`},
		{func(s *kernel.State) { s.Entities = s.Entities[:1] }, "door", "(absent)"},
	} {
		for odd, name := range []string{"ann", "bob"} {
			var spoil [2]func(*kernel.State)
			spoil[odd] = c.spoil
			run, peers := quarrel(spoil[:]...)
			for _, build := range []replay.Build{shop, nil} {
				report := judged(t, build, run, peers)
				if fields := report.Cause.Fields; len(fields) != 1 || fields[0].Name() != c.field || build == nil && report.Wrong != nil {
					t.Errorf("want only %s, got:\n%v", c.field, report)
				}
			}
			peers[1-odd].State = nil // the rerun stands in
			report := judged(t, shop, run, peers)
			if wantPhrases(t, report.String(), c.field, c.phrase, `"`+name+`" was wrong`); !slices.Equal(report.Wrong, []string{name}) {
				t.Errorf("%s: %q are wrong, want %s", c.field, report.Wrong, name)
			}
		}
	}
}

func TestDesyncSaysWhatItCannotTell(t *testing.T) {
	run, peers := quarrel(flipBit, signed())
	wantPhrases(t, judged(t, shop, run, peers).String(), "both peers were wrong")
	peers[1].State = nil
	wantPhrases(t, judged(t, shop, run, peers).String(), "till.transform.pos[0]", "the rerun:")

	run, peers = quarrel(nil, flipBit)
	changed := func(m kernel.Match) (*kernel.World, error) {
		w := must.Get(shop(m))
		return w, w.AddSystem("new", func(*kernel.Tick) error { return nil })
	}
	wantPhrases(t, judged(t, changed, run, peers).String(), "cannot tell", "identity:", "till.transform.pos[0]")
	builds := 0
	fickle := func(m kernel.Match) (*kernel.World, error) {
		w := must.Get(shop(m))
		builds++
		return w, w.Send(kernel.Message{Plugin: "till", Data: value.Int(builds)})
	}
	wantPhrases(t, judged(t, fickle, run, peers).String(), "cannot tell", "two reruns differ")

	peers[1].State, peers[1].Name, peers[1].Engine = nil, "bob\x1b[2J", "\n✓ fine"
	text := judged(t, shop, run, peers).String()
	if wantPhrases(t, text, "no field can be named", "was wrong: the rerun agrees with \"ann\""); strings.Contains(text, "\x1b") || strings.Contains(text, "\n✓") {
		t.Errorf("a peer's text is not escaped: %q", text)
	}
}
