package kernel

import (
	"errors"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/value"
)

// ErrUnsaved is wrapped by the error for loading or checking a run that has state
// which no save holds: that of a script with no checkpoint, or other [Provider].Unsaved.
var ErrUnsaved = errors.New("declares no checkpoint")

// ScriptsProvider is the name of the [Provider] that holds the scripts' molen.state.
const ScriptsProvider = "$scripts"

// A Provider saves and restores state that fits no component.
type Provider struct {
	Name     string // its key among a keyframe's plugins
	Unhashed bool   // leaves it out of the state hash, though not the checksum

	// Unchecked puts it in saves and snapshots only, and in no hash, checksum or trace,
	// so a plugin can gain it and leave those as they were. A fault in it then shows only
	// once it reaches other state. Its Save may be undefined, for nothing, and its Load
	// is given that by a load that does not name it. It needs a Copy and a Restore.
	Unchecked bool

	// Unsaved names whatever may keep state that Save does not give, such as
	// `script "ai"`. A world that has any cannot be rolled back.
	Unsaved []string

	// Save returns the state, which must be defined. Every hash, checksum and
	// snapshot calls it, so it should return the same value until that changes.
	Save func() value.Value
	// Load checks saved state and changes nothing. It returns the function that
	// puts the state in place, which is called only if the whole load is good.
	Load func(saved value.Value) (commit func(), err error)

	// A provider with much state gives these three too. They take the place of Save
	// and Load in checksums and snapshots.
	Checksum func() uint64       // the same on every platform, and after a Load
	Copy     func(reuse any) any // into an earlier copy, or a new one if that is nil
	Restore  func(copied any)
}

type provider struct {
	Provider
	digested value.Value // the state that digest is of
	digest   uint64
}

// providerSet is the state that plugins keep outside components.
type providerSet struct {
	list      []*provider        // by name
	carried   value.Value        // the loaded state of providers that the world lacks, by name
	variables tooldata.Variables // nil without scripts
	onRestore []func()
	restoring bool // those are being called after a restore or a load
}

// AddProvider adds a provider, whose name must be new.
func (w *World) AddProvider(p Provider) error {
	i, taken := slices.BinarySearchFunc(w.providers.list, p.Name, func(other *provider, name string) int {
		return value.Compare(other.Name, name)
	})
	if taken || p.Name == "" || p.Save == nil || p.Load == nil {
		return fmt.Errorf("provider %q needs a name of its own, a Save and a Load", p.Name)
	}
	if (p.Copy == nil) != (p.Restore == nil) {
		return fmt.Errorf("provider %q needs both a Copy and a Restore, or neither", p.Name)
	}
	if p.Unchecked && p.Copy == nil {
		return fmt.Errorf("provider %q is Unchecked, so it needs a Copy and a Restore", p.Name)
	}
	p.Unhashed = p.Unhashed || p.Unchecked
	w.providers.list = slices.Insert(w.providers.list, i, &provider{Provider: p})
	return nil
}

func (ps *providerSet) has(name string) bool {
	return ps.variables != nil && name == tooldata.VariablesKey || slices.ContainsFunc(ps.list, func(p *provider) bool { return p.Name == name })
}

func (b tooling) Unchecked(member string) bool {
	return member == tooldata.VariablesKey || slices.ContainsFunc(b.w.providers.list, func(p *provider) bool { return p.Unchecked && p.Name == member })
}

func (ps *providerSet) names() []string {
	names := make([]string, len(ps.list))
	for i, p := range ps.list {
		names[i] = p.Name
	}
	return names
}

// Unsaved returns all that the providers list in [Provider].Unsaved.
func (w *World) Unsaved() (names []string) {
	for _, p := range w.providers.list {
		names = append(names, p.Unsaved...)
	}
	return names
}

// OnRestore calls reset after each [World.Restore] and [World.Load], for a
// plugin to clear what it counts within a tick. With [Match].RejectFaults it is
// also called before each rejection.
func (w *World) OnRestore(reset func()) { w.providers.onRestore = append(w.providers.onRestore, reset) }

func (w *World) finishRestore() {
	w.schedule.fault, w.schedule.interrupted = nil, nil
	w.providers.restoring = true
	defer func() { w.providers.restoring = false }()
	w.providers.resetTickCounts()
}

func (ps *providerSet) resetTickCounts() {
	for _, reset := range ps.onRestore {
		reset()
	}
}

// withCarried returns the providers' states, and after them what was carried along.
func (ps *providerSet) withCarried(providers []value.Member, carried value.Value) value.Value {
	for name, saved := range carried.Members() {
		if !ps.has(name) { // one may have been added since the load
			providers = append(providers, value.M(name, saved))
		}
	}
	return value.Object(providers...)
}

// prepareLoad has each provider check what saved gives it, if that is defined.
func (ps *providerSet) prepareLoad(saved func(*provider) value.Value) (commits []func(), err error) {
	for _, p := range ps.list {
		data := saved(p)
		if !data.Defined() && !p.Unchecked {
			continue
		}
		var commit func()
		if err = data.CheckFinite(); err == nil {
			commit, err = p.Load(data)
		}
		if err != nil {
			return nil, value.Within(err, "plugins", p.Name)
		}
		commits = append(commits, commit)
	}
	return commits, nil
}

// unclaimed returns the members of saved that are for none of the world's providers.
func (ps *providerSet) unclaimed(saved value.Value) (value.Value, error) {
	var rest []value.Member
	for name, data := range saved.Members() {
		if ps.has(name) {
			continue
		}
		if err := data.CheckFinite(); err != nil {
			return value.Value{}, value.Within(err, "plugins", name)
		}
		rest = append(rest, value.M(name, data))
	}
	return value.Object(rest...), nil
}
