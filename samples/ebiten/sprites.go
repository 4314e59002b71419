package main

import (
	"image/color"

	"github.com/molen-sim/molen/host/feed"
)

// A sprite is how an entity looks. All but its tint is read once, when the entity appears.
type sprite struct {
	shape         string
	tint          color.NRGBA
	width, height float64
	touchable     bool
}

type sprites struct {
	byEntity map[feed.Handle]*sprite
	move     feed.Field // numbers that change come in every frame
}

func newSprites(f *feed.Feed) (*sprites, error) {
	move, err := f.AddField("platformIntent.move")
	return &sprites{byEntity: map[feed.Handle]*sprite{}, move: move}, err
}

// update needs no case for a load or a rewind: every entity then goes, and appears anew.
func (s *sprites) update(f *feed.Feed, frame *feed.Frame) error {
	for _, entity := range frame.Gone {
		delete(s.byEntity, entity)
	}
	for _, entity := range frame.Appeared {
		components, err := f.Get(entity, "")
		if err != nil {
			return err
		}
		if look := components.Get("renderable"); look.Defined() {
			s.byEntity[entity] = &sprite{
				shape: look.Get("shape").Text(),
				width: look.Get("size").At(0).Float(), height: look.Get("size").At(1).Float(),
				touchable: components.Get("touchable").Defined(),
			}
		}
	}
	for entity, sprite := range s.byEntity { // a checkpoint changes colour, and text comes on demand
		code, err := f.Get(entity, "renderable.color")
		if err != nil {
			return err
		}
		sprite.tint = hex(code.Text())
	}
	return nil
}
