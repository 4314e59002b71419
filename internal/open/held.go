package open

import (
	"encoding/base64"
	"fmt"
	"io"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/open/bundle"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// maxHeldBytes is the largest bundle that fits in a recording's header, as base64.
const maxHeldBytes = 10 << 20

// Pack bundles a game's files as they are now. The function that it returns gives the notes of a
// recording that holds them, and so replays after they have changed. It reports false for a world
// that they do not make, and if there is no scene or it is too large.
func (o *Opener) Pack(g Game) func(kernel.Identity) (notes value.Value, ok bool) {
	digest, data := o.pack(g)
	return func(id kernel.Identity) (value.Value, bool) {
		if data == nil || len(data) > maxHeldBytes || bundle.Digest(id) != digest {
			return g.Notes, false
		}
		held := value.M(playback.HeldBundleNote, value.String(base64.StdEncoding.EncodeToString(data)))
		return value.Merge(value.Object(), g.Notes).With(held), true
	}
}

// pack returns no data if it fails, as it does when a file has been saved since the game was loaded.
func (o *Opener) pack(g Game) (digest string, data []byte) {
	if g.Scene == nil {
		return "", nil
	}
	s := g.Source
	s.Options.Warn, s.Options.Console, s.Options.OnFile = func(string) {}, io.Discard, nil
	if o.Confined && s.Volume.root != "" {
		s.Volume.FS = confinement{s.Volume, o.readable(s)}
	}
	var b *bundle.Bundle
	var err error
	if IsBundle(s.File) && len(s.Options.Overlays) == 0 {
		b, err = bundle.Read(s.Volume, s.File)
	} else if s, err = o.unbundle(s); err == nil {
		b, _, err = bundle.Pack(s.Volume, s.Root(), s.File, s.Options)
	}
	if err == nil {
		data, err = b.Bytes()
	}
	if err != nil {
		return "", nil
	}
	return b.Identity, data
}

// HeldGame returns the game that a recording holds. Its Build is nil if there is none.
func (o *Opener) HeldGame(recording *replay.Recording) (Game, error) {
	text := (*playback.Recording)(recording).HeldBundle()
	if text == "" {
		return Game{}, nil
	}
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return Game{}, fmt.Errorf("%w: the game that it holds is not base64", replay.ErrDamaged)
	}
	name := "recorded-" + bundle.Digest(recording.Summary().Identity) + bundle.Extension
	v := Volume{FS: fstest.MapFS{name: {Data: data}}}
	options := o.sceneOptions(v)
	options.OnFile = nil // there is nothing to watch
	g, err := o.Load(Source{v, name, options})
	g.SceneFile = ""
	return g, err
}

// playsHeld reports whether a recording holds its game, and no flag names another.
func (o *Opener) playsHeld(recording *replay.Recording) bool {
	return !o.Untrusted && !o.IgnoreHeld && o.Scene+o.Bundles == "" && len(o.Overlays) == 0 && (*playback.Recording)(recording).HeldBundle() != ""
}

// HoldsGame reports whether the run is a recording that will play on the game inside it.
func (r *Run) HoldsGame() bool { return r.Kind == Recording && r.opener.playsHeld(r.Recording) }

func (o *Opener) fileHoldsGame(file string) bool {
	recording, closer, err := readRecording(file)
	if err != nil {
		return false
	}
	defer closer.Close()
	return o.playsHeld(recording)
}

// loadHeld prefers the working folder's scene if the command takes that, and it has not changed.
func (r *Run) loadHeld() (err error) {
	if r.opener.Nearest {
		if nearest, err := r.opener.gameOf(r); err == nil && r.madeWith(nearest) {
			r.Game = nearest
			return nil
		} else if err == nil && nearest.Scene != nil && r.Recording.Summary().Identity.Parts[scenePart(nearest)] != "" {
			r.Edited = &nearest
		}
	}
	r.Game, err = r.opener.HeldGame(r.Recording)
	return r.NameFile(err)
}

// madeWith reports whether a game is as it was when the recording began.
func (r *Run) madeWith(g Game) bool {
	if g.Scene == nil {
		return false
	}
	summary := r.Recording.Summary()
	w, err := g.quiet(summary.Match)
	return err == nil && bundle.Digest(w.Identity()) == bundle.Digest(summary.Identity)
}

func scenePart(g Game) string { return fmt.Sprintf("scene %q", g.Scene.Name()) }

// warnOfHeld tells of the game inside a recording, if the scene that was named is another.
func (r *Run) warnOfHeld() {
	o, summary := r.opener, r.Recording.Summary()
	if o.Untrusted || o.IgnoreHeld || o.Scene == "" || r.Game.Scene == nil || (*playback.Recording)(r.Recording).HeldBundle() == "" {
		return
	}
	if w, err := r.Game.quiet(summary.Match); err == nil && w.Identity().Parts[scenePart(r.Game)] != summary.Identity.Parts[scenePart(r.Game)] {
		o.Warn(fmt.Sprintf("%s is not as %s was played with; leave out --scene to play the game that the recording holds", o.Scene, r.File))
	}
}

// Quiet is Build for worlds whose scripts do not log.
func (g Game) Quiet() replay.Build {
	if g.quiet == nil {
		return g.Build
	}
	return g.quiet
}
