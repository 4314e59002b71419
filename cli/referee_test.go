package cli_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

const (
	skirmishScene = "../samples/skirmish/scene.json"
	skirmishTicks = 100
	selectWinner  = "--select=winner=#game .outcome.winner"
)

func termsFile(t *testing.T, text string) string {
	file := filepath.Join(t.TempDir(), "terms.json")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func (r *relayProcess) referee(ctx context.Context, t *testing.T, program cli.Program, flags string, more ...string) *process {
	return inProcess(ctx, t, program, append(strings.Fields("referee --token secret --relay "+r.url+" "+flags), more...)...)
}

func TestRefereeNamesTheWinnerOfFourBots(t *testing.T) {
	t.Parallel()
	r, molen := startRelay(t), cli.Program{}
	terms := termsFile(t, `{"match": {"seats": ["p1", "p2", "p3", "p4"], "game": {"limitTicks": 90}}, "delay": 4}`)
	referee := r.referee(t.Context(), t, molen, "--room final", skirmishScene, "--terms", terms, selectWinner)
	referee.prints("joining room")
	var bots []*process
	for seed := range 4 {
		flags := "--room final --ticks " + strconv.Itoa(skirmishTicks) + " --seed " + strconv.Itoa(seed)
		bots = append(bots, r.ownBot(t.Context(), t, molen, flags, skirmishScene))
	}
	referee.exits(0, oneHash(t, bots...))
	verdict := referee.stdout.String()
	winner := must.Get(value.Parse(verdict)).Get("outcome").Get("winner").Text()
	if !slices.Contains([]string{"p1", "p2", "p3", "p4"}, winner) {
		t.Fatalf("no seat won:\n%s", verdict)
	}
	r.prints("msg=recorded")
	file, bundles := onlyReport(t, r.records, "*.mrec"), t.TempDir()
	judge := func(t *testing.T, file string, flags ...string) *process {
		return runHere(t, molen, append([]string{"referee", file, "--scene", skirmishScene, selectWinner}, flags...)...)
	}

	t.Run("the recording gives the same", func(t *testing.T) {
		judge(t, forgery{}.of(t, file)).exits(0, verdict)
		runHere(t, molen, "bundle", skirmishScene, "--out", bundles).exits(0)
		runHere(t, molen, "referee", file, "--bundles", bundles, selectWinner).exits(0, verdict)
		judge(t, file, "--with", termsFile(t, `{"commandOrder": "fixed", "name": "patched"}`)).refuses("made with another game")
	})
	t.Run("a forged keyframe", func(t *testing.T) {
		forged := crown(t, file, "impostor")
		runHere(t, molen, "replay", forged, "--scene", skirmishScene).exits(0, "replay matches")
		judge(t, forged).refuses("a keyframe replaces the state at tick 99")
	})
	t.Run("an altered command", func(t *testing.T) {
		at := int64(-1)
		alter := func(t *mrec.Tick, _ *mrec.Writer) {
			if at < 0 && len(t.Commands) == 1 && t.Commands[0].Type == "order" {
				at, t.Commands[0].Payload = t.Number, value.Object(value.M("to", value.Numbers(7.25, -3.5)))
			}
		}
		forged := forgery{tick: alter}.of(t, file)
		judge(t, forged).refuses("its commands do not give its checksum of tick " + strconv.FormatInt(at, 10))

		at = -1
		bare := forgery{tick: func(t *mrec.Tick, out *mrec.Writer) {
			alter(t, out)
			t.Digested = at < 0
		}}
		judge(t, bare.of(t, file)).refuses("no checksum covers")
	})
	t.Run("a fifth player", func(t *testing.T) {
		forged := forgery{tick: func(t *mrec.Tick, _ *mrec.Writer) {
			t.Commands = append(t.Commands, kernel.Command{Source: "p5", Type: kernel.Join, Payload: value.Null()})
		}}
		judge(t, forged.of(t, file)).refuses(`"p5", which has no seat`)
	})
}

// crown forges a skirmish: before the last tick, a keyframe names another winner,
// and that tick's checksum is made to fit.
func crown(t *testing.T, file, winner string) string {
	data := must.Get(os.ReadFile(file))
	skirmish := must.Get(scene.Load(os.DirFS(filepath.Dir(skirmishScene)), "scene.json", scene.Options{TypeScript: typescript.Transpile}))
	w := must.Get(must.Get(replay.Open(bytes.NewReader(data), int64(len(data)))).Seek(t.Context(), skirmish.Build, skirmishTicks-1)).World
	doc := value.Merge(must.Get(keyframe.Take(w)).JSON(), must.Get(value.Parse(`{"entities": {"game": {"outcome": {"winner": "`+winner+`"}}}}`)))
	if err := must.Get(keyframe.FromJSON(doc)).Load(w); err != nil {
		t.Fatal(err)
	}
	return forgery{tick: func(tick *mrec.Tick, out *mrec.Writer) {
		if tick.Number != w.Tick() {
			return
		}
		_ = out.JSON(mrec.Reset, tick.Number, doc) // the writer keeps its error
		if err := w.Step(tick.Commands...); err != nil {
			t.Fatal(err)
		}
		tick.Checksum = w.Checksum()
	}}.of(t, file)
}

func TestRefereeInARoom(t *testing.T) {
	t.Parallel()
	r, sound, terms := startRelay(t), rafts(nil), termsFile(t, `{"match": {"seats": ["p1", "p2"]}, "delay": 2}`)
	opens := func(t *testing.T, flags string) *process {
		p := r.referee(t.Context(), t, sound, flags, "--terms", terms, "--select", "height=#raft .transform.pos[1]")
		p.prints("joining room")
		return p
	}

	t.Run("it outweighs all the players", func(t *testing.T) {
		cheat := rafts(func(t *kernel.Tick, raft *kernel.Transform) error {
			if t.Number == 20 {
				raft.Pos[1]++
			}
			return nil
		})
		referee := opens(t, "--room cheats --ticks 90")
		a, b := r.ownBot(t.Context(), t, cheat, "--room cheats --ticks 120"), r.ownBot(t.Context(), t, cheat, "--room cheats --ticks 120")
		referee.exits(0, `"height": 0`, `"tick": 90`)
		a.exits(0, "a desync at tick 20 was healed")
		b.exits(0, "a desync at tick 20 was healed")
	})
	t.Run("a match that ends early", func(t *testing.T) {
		referee := opens(t, "--room short --ticks 90")
		oneHash(t, r.ownBot(t.Context(), t, sound, "--room short --ticks 30"), r.ownBot(t.Context(), t, sound, "--room short --ticks 30"))
		referee.exits(1, "the match ended at tick 30")
	})
	t.Run("refusals", func(t *testing.T) {
		r.referee(t.Context(), t, sound, "--room closed").exits(1, "the room is not open yet")
		r.referee(t.Context(), t, sound, "--room empty --wait 50ms --terms", terms).exits(1, "within 50ms (--wait)")
		opens(t, "--room taken")
		r.referee(t.Context(), t, sound, "--room taken").exits(1, "already has an authority")
	})
	t.Run("other terms", func(t *testing.T) {
		r.ownBot(t.Context(), t, sound, "--room rigged --world-seed 7")
		r.prints(`joined.*rigged|rigged.*joined`)
		r.referee(t.Context(), t, sound, "--room rigged --terms", terms).exits(1, "the room's terms are not those of", `"seed":7`)
	})
}
