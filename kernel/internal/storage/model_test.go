package storage_test

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/kernel/internal/storage"
	"github.com/molen-sim/molen/value"
)

// A model drives a world and its twin alike. It reports with Errorf only, since
// a world would take the panic of a Fatalf for a fault of its own.
type model struct {
	t         *rapid.T
	world     *kernel.World
	twin      *twin
	validator *storage.Validator
	names     int // made up so far

	turn      turn
	snapshots [3]kernel.Snapshot
	saves     [3]*kernel.State
	then      map[any]savedModel // by snapshot or save
	revisions map[revision]string

	compactions, sweeps *int
}

func newModel(t *rapid.T, compactions, sweeps *int) *model {
	w := newWorld()
	// The field is private, so that no game or plugin can reach it.
	st := (*storage.Storage)(reflect.ValueOf(w).Elem().FieldByName("storage").Addr().UnsafePointer())
	return &model{
		t: t, world: w, validator: &storage.Validator{Storage: st}, twin: &twin{data: map[string]map[string]value.Value{}},
		then: map[any]savedModel{}, revisions: map[revision]string{}, compactions: compactions, sweeps: sweeps,
	}
}

// validate follows every operation, inside a step and outside.
func (m *model) validate(after any) {
	if err := m.validator.Validate(); err != nil {
		m.t.Errorf("after %+v: %v", after, err)
	}
}

type savedModel struct {
	twin *twin
	rand [4]uint32
}

type revision struct {
	entity, component string
	number            uint64
}

// A turn is a step, or something done between steps.
type turn struct {
	Verb    string
	Systems [2][]op
	Index   int
	Look    bool // caches must also be right when they are consulted rarely
}

var turns = rapid.Custom(func(t *rapid.T) turn {
	verbs := []string{"step", "idle", "snapshot", "restore", "step", "churn", "restore", "snapshot", "save", "load", "fault", "step"}
	list := rapid.SliceOfN(ops, 0, 8)
	return turn{
		rapid.SampledFrom(verbs).Draw(t, "verb"), [2][]op{list.Draw(t, "first"), list.Draw(t, "second")},
		rapid.IntRange(0, 2).Draw(t, "index"), rapid.IntRange(0, 3).Draw(t, "look") < 3,
	}
})

func TestWorldMatchesItsTwin(t *testing.T) {
	var compactions, sweeps int
	rapid.Check(t, func(t *rapid.T) {
		m := newModel(t, &compactions, &sweeps)
		for i := range m.turn.Systems {
			must.Do(m.world.AddSystem(fmt.Sprint(i), func(*kernel.Tick) error { return m.system(i) }))
		}
		for _, m.turn = range rapid.SliceOfN(turns, 15, 40).Draw(t, "turns") {
			m.play()
			if m.turn.Look {
				m.compareReads()
				m.compareDigests()
			}
			if t.Failed() {
				return
			}
		}
		m.compareDigests()
	})
	if compactions == 0 || sweeps == 0 {
		t.Errorf("the runs reached %d compactions and %d sweeps", compactions, sweeps)
	}
}

func (m *model) agree(about, got, want any) {
	if got != want {
		m.t.Errorf("%+v:\nthe world has %v\nthe twin has  %v", about, got, want)
	}
}

func (m *model) play() {
	defer m.validate(m.turn.Verb)
	w, i := m.world, m.turn.Index
	switch m.turn.Verb {
	case "idle":
		for _, o := range m.turn.Systems[0] {
			m.apply(o)
		}
	case "snapshot":
		m.remember(&m.snapshots[i], w.Snapshot(&m.snapshots[i]))
	case "save":
		state, err := w.Save()
		if m.remember(state, err); err == nil {
			m.saves[i] = state
		}
	case "restore":
		m.recall(&m.snapshots[i], func() error { return m.readAndRestore(&m.snapshots[i]) })
	case "load":
		m.recall(m.saves[i], func() error { return w.Load(m.saves[i]) })
	default:
		m.step()
	}
}

func (m *model) remember(key any, err error) {
	if m.agree("saving", err != nil, m.twin.faulted); err == nil {
		m.then[key] = savedModel{m.twin.clone(), m.world.Rand().State()}
	}
}

func (m *model) recall(key any, restore func() error) {
	if then, ok := m.then[key]; ok {
		m.agree("restoring", restore(), nil)
		m.agree("the generator", m.world.Rand().State(), then.rand)
		m.twin = then.twin.clone()
	}
}

// readAndRestore holds what is read from a snapshot to what restoring it gives.
func (m *model) readAndRestore(s *kernel.Snapshot) error {
	before := m.world.Checksum()
	read, readErr := s.Save()
	m.agree("the checksum after reading a snapshot", m.world.Checksum(), before)
	restoreErr := m.world.Restore(s)
	restored, err := m.world.Save()
	if err := errors.Join(readErr, restoreErr, err); err != nil {
		return err
	}
	m.agree("the snapshot's state", fmt.Sprint(*read), fmt.Sprint(*restored))
	return nil
}

func (m *model) step() {
	if m.twin.faulted {
		m.agree("stepping after a fault", m.world.Step() != nil, true)
		m.recall(&m.snapshots[m.turn.Index], func() error { return m.world.Restore(&m.snapshots[m.turn.Index]) })
		return
	}
	slots, sweeps := m.validator.Housekeeping()
	err := m.world.Step()
	if m.turn.Verb == "fault" {
		m.agree(err, errors.Is(err, errPlanned), true)
		m.twin.fault()
		return
	}
	m.agree("stepping", err, nil)
	m.twin.stepping = false
	m.twin.tick++
	slotsNow, sweepsNow := m.validator.Housekeeping()
	if *m.sweeps += int(sweepsNow - sweeps); m.turn.Verb == "churn" && slotsNow < slots+300 {
		*m.compactions++
	}
}

var errPlanned = errors.New("planned")

func (m *model) system(i int) error {
	m.validate("a flush")
	m.twin.stepping = true
	if m.turn.Verb == "churn" && i == 0 {
		m.churn()
	}
	for _, o := range m.turn.Systems[i] {
		m.apply(o)
	}
	if m.turn.Verb == "fault" && i == m.turn.Index%2 {
		return errPlanned
	}
	m.twin.flush()
	return nil
}

func (m *model) compareReads() {
	w := m.world
	names := append(slices.Sorted(maps.Keys(m.twin.data)), modelNames...)
	for _, name := range names {
		id := w.Find(name)
		m.agree(name, [2]bool{w.Exists(id), w.Taken(id)}, [2]bool{slices.Contains(m.twin.order, name), m.twin.data[name] != nil})
		for _, k := range kinds {
			got, want := w.Get(id, k.name), m.twin.data[name][k.name]
			if !value.Identical(got, want) {
				m.t.Errorf("%s of %s is %v, want %v", k.name, name, got, want)
			}
			if number, ok := w.Revision(id, k.name); ok {
				m.compareRevision(revision{name, k.name, number}, want.String())
			}
		}
	}
	for i, k := range kinds {
		with, without := []string{k.name}, []string{kinds[(i+1)%len(kinds)].name}
		m.agree(with, m.list(w.Select(with, without)), fmt.Sprint(m.twin.query(with, without)))
	}
	m.agree("the order", m.list(slices.Collect(w.Entities())), fmt.Sprint(m.twin.order))
	m.compareRows()
}

// compareRows reads through a query that mixes flat and sparse components.
func (m *model) compareRows() {
	var got, want, all []string
	for row := range kernel.Query2(m.world, bodies.Read(), bags.Read()).All() {
		got = append(got, fmt.Sprint(m.world.Name(row.ID), row.A.X, row.B.Items[0]))
	}
	for _, name := range m.twin.query([]string{"body", "satchel"}, nil) {
		data := m.twin.data[name]
		want = append(want, fmt.Sprint(name, data["body"].Get("x").Float(), data["satchel"].Get("items").At(0).Float()))
	}
	m.agree("rows", fmt.Sprint(got), fmt.Sprint(want))
	for _, name := range m.twin.query([]string{"body"}, nil) {
		all = append(all, name, m.twin.data[name]["body"].String())
	}
	m.compareRevision(revision{"", "body", bodies.Revision(m.world)}, fmt.Sprint(all))
}

func (m *model) compareRevision(r revision, data string) {
	if earlier, ok := m.revisions[r]; ok && r.number != 0 && earlier != data {
		m.t.Errorf("%+v was %s, and is now %s", r, earlier, data)
	}
	m.revisions[r] = data
}

func (m *model) list(ids []kernel.ID) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = m.world.Name(id)
	}
	return fmt.Sprint(names)
}

// compareDigests builds the fresh world from the twin, since a Save would end
// the life of pointers, and cannot follow a fault.
func (m *model) compareDigests() {
	w := m.world
	m.agree("the hash", w.Hash(), m.twin.hash(tooling.Of(w).RandJSON()))
	state := &kernel.State{Tick: m.twin.tick, NextEntity: m.twin.next, Rand: w.Rand().State()}
	for _, name := range m.twin.order {
		components := value.Object()
		for _, k := range kinds {
			components = components.With(value.M(k.name, m.twin.data[name][k.name]))
		}
		state.Entities = append(state.Entities, kernel.Entity{ID: name, Components: components})
	}
	fresh := newWorld()
	m.agree("loading", fresh.Load(state), nil)
	m.agree("the checksum", w.Checksum(), fresh.Checksum())
	m.validate("the digests")
}
