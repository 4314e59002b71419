package keyframe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Load replaces the state of w, which keeps its systems, listeners and seed. If
// there is an error, w is as it was.
//
// A keyframe of another version of the game goes through the game's migrations,
// or is refused with [kernel.ErrOtherVersion]. If the version is the same and the
// identity is not, w warns of what differs. A world with no plugins is no game,
// and takes any keyframe as it is.
func (k *Keyframe) Load(w *kernel.World) error {
	if k.state.Providers.Get(partialKey).Defined() {
		return errPartial
	}
	saved, isGame := k.Identity(), len(w.Plugins()) > 0
	migrates := isGame && saved.Version != w.Version()
	if rate := k.Config().TickRate; rate != w.TickRate() {
		return fmt.Errorf("the keyframe's tickRate is %d, and the world's is %d", rate, w.TickRate())
	}
	if err := k.content.CheckDrift(ContentOf(w)); err != nil && !migrates { // a migration answers for the content
		return fmt.Errorf("keyframe was saved with different content: %w", err)
	}
	if k.NeedsReplay() && slices.Contains(tooling.Of(w).Providers(), kernel.ScriptsProvider) {
		return fmt.Errorf(`the keyframe is of tick %d, and a script %w: without "checkpoint": "state", its run can only be replayed from tick 0`,
			k.Tick(), kernel.ErrUnsaved)
	}
	if migrates {
		return w.LoadVersion(saved.Version, k.State())
	}
	if err := tooling.Of(w).LoadPacked(k.ownState(), k.entities.members, k.entities.place); err != nil {
		return err
	}
	if saved.StateFormat != 0 && isGame {
		if changes := saved.Changes(w.Identity()); len(changes) > 0 {
			w.Warn("the keyframe was saved from a different world: " + strings.Join(changes, "; "))
		}
	}
	return nil
}

// NeedsReplay reports whether a world with scripts refuses the keyframe, with
// [kernel.ErrUnsaved].
func (k *Keyframe) NeedsReplay() bool {
	return k.Tick() > 0 && k.state.Providers.Get(kernel.ScriptsProvider).Get("requiresReplay").Bool()
}

// WithoutContent returns the keyframe with no content identity, so that it loads
// even where the content has drifted.
func (k *Keyframe) WithoutContent() *Keyframe {
	plugins := k.header.Get("plugins").With(value.M(contentKey, value.Value{}))
	return &Keyframe{header: k.header.With(value.M("plugins", plugins)), state: k.state, entities: k.entities, match: k.match}
}
