package guest

import (
	"fmt"

	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/internal/bridge/play"
	"github.com/molen-sim/molen/value"
)

// ReadFrame makes the next frame, and keeps it as LastFrame.
func (g *Game) ReadFrame() *feed.Frame {
	if g.showsHUD {
		g.ShowHUD()
	}
	g.LastFrame = g.Frame()
	if g.LastFrame.HUDChanged {
		g.hudVersion++
	}
	if dropped := g.LastFrame.DroppedEvents; dropped > 0 {
		g.Log.warn(fmt.Sprintf("the frame of tick %d lacks %d events; read frames more often, or ask for fewer types", g.LastFrame.Tick, dropped))
	}
	return g.LastFrame
}

// AddField has later frames hold a number of each entity.
func (g *Game) AddField(path string) (int, error) {
	field, err := g.Game.AddField(path)
	if err != nil {
		return 0, err
	}
	g.fields = max(g.fields, int(field)+1)
	return int(field), nil
}

// Field returns a field's numbers in the last frame.
func (g *Game) Field(field int) ([]float64, error) {
	switch {
	case field < 0 || field >= g.fields:
		return nil, play.BadArgument("there is no field %d; %d have been added, numbered from 0", field, g.fields)
	case len(g.LastFrame.Entities) == 0:
		return nil, nil
	}
	return g.LastFrame.Fields[field], nil
}

// Event returns one of the last frame's.
func (g *Game) Event(index int) (feed.Event, error) {
	events := g.LastFrame.Events
	if index < 0 || index >= len(events) {
		return feed.Event{}, play.BadArgument("there is no event %d; the frame has %d, numbered from 0", index, len(events))
	}
	return events[index], nil
}

func (g *Game) checkEntity(h feed.Handle) error {
	if g.Feed.ID(h).IsZero() {
		return fmt.Errorf("%w: the frame has no entity %d", ErrHandle, h)
	}
	return nil
}

// EntityID returns the id of an entity of the last frame.
func (g *Game) EntityID(h feed.Handle) (string, error) {
	if err := g.checkEntity(h); err != nil {
		return "", err
	}
	w, err := g.World()
	if err != nil {
		return "", err
	}
	id := g.Feed.ID(h)
	name := w.Name(id)
	if w.Find(name) != id { // a world forgets the names that nothing holds
		return "", fmt.Errorf("%w: the entity %d has gone since the frame was read", ErrHandle, h)
	}
	return name, nil
}

// Joints returns those of an entity of the last frame.
func (g *Game) Joints(h feed.Handle) ([]drawing.Joint, error) {
	return g.Feed.Joints(h), g.checkEntity(h)
}

// JointName returns the name of one of an entity's joints.
func (g *Game) JointName(h feed.Handle, index int) (string, error) {
	if err := g.checkEntity(h); err != nil {
		return "", err
	}
	names := g.Feed.JointNames(h)
	if index < 0 || index >= len(names) {
		return "", play.BadArgument("there is no joint %d; the entity has %d, numbered from 0", index, len(names))
	}
	return names[index], nil
}

// Part returns what [feed.Feed.Get] does.
func (g *Game) Part(h feed.Handle, path string) (value.Value, error) {
	if err := g.checkEntity(h); err != nil {
		return value.Value{}, err
	}
	part, err := g.Feed.Get(h, path)
	if err != nil {
		return value.Value{}, play.BadArgument("%w", err)
	}
	return part, nil
}
