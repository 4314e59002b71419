package tilemap

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/content/tilemap/internal/tiled"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A palette is the tilesets whose tiles a game may meet or place. It names tiles by
// tileset and id, since global ids shift when a map gains a tileset.
type palette struct {
	sets    map[string]*tiled.Tileset
	classes map[string]tiled.Tile // the first tile of each
}

func (p *palette) add(set *tiled.Tileset) error {
	if other := p.sets[set.Name]; other != nil && other != set {
		return fmt.Errorf("two tilesets are called %q; rename one, so that scripts can tell their tiles apart", set.Name)
	}
	p.sets[set.Name] = set
	return nil
}

func (p *palette) names() []string { return slices.Sorted(maps.Keys(p.sets)) }

// finish checks and indexes the tiles, and returns all that a game can learn of them.
func (p *palette) finish(rules *wallRules) (value.Value, error) {
	var facts []value.Value
	for _, name := range p.names() {
		set := p.sets[name]
		facts = append(facts, value.String(name))
		for _, id := range slices.Sorted(maps.Keys(set.Tiles)) {
			t := tiled.Tile{Set: set, ID: id}
			if _, err := rules.ofTile(t, layerRule{}); err != nil {
				return value.Value{}, err
			}
			info := t.Info()
			if info.Class != "" && p.classes[info.Class].Set == nil {
				p.classes[info.Class] = t
			}
			if info.Class != "" || len(info.Properties) > 0 {
				facts = append(facts, value.Array(value.Int(id), value.String(info.Class), info.Properties.JSON(asNumber)))
			}
			for flips := uint32(0); flips < 8 && rules.side && len(info.Shapes) > 0; flips++ {
				if w, _ := rules.drawn(tiled.Tile{Set: set, ID: id, Flips: flips * tiled.FlipDiagonal}); w.kind == slope {
					facts = append(facts, value.Array(value.Int(id), value.Int(flips), w.json()))
				}
			}
		}
	}
	return value.Array(facts...), nil
}

func asNumber(id value.Value) value.Value { return id }

// find returns the tile of a name such as "dungeon:12", or the first of a class.
func (p *palette) find(name, flip string) (t tiled.Tile, _ error) {
	colon := strings.LastIndexByte(name, ':')
	if id, err := strconv.ParseUint(name[colon+1:], 10, 28); colon >= 0 && err == nil {
		if t.Set, t.ID = p.sets[name[:colon]], uint32(id); t.Set == nil {
			return t, fmt.Errorf("no tileset %q is used in tilemap.layers or listed in tilemap.tilesets%s", name[:colon], kernel.Suggest(name[:colon], p.names()))
		} else if !t.Set.Has(t.ID) {
			return t, fmt.Errorf("tileset %q has no tile %d", t.Set.Name, id)
		}
	} else if t = p.classes[name]; t.Set == nil {
		return t, fmt.Errorf(`%q is not "tileset:id", nor a class in a tileset that is used in tilemap.layers or listed in tilemap.tilesets%s`,
			name, kernel.Suggest(name, slices.Sorted(maps.Keys(p.classes))))
	}
	for _, letter := range flip {
		i := strings.IndexRune(flipLetters, letter)
		if i < 0 {
			return t, fmt.Errorf("flip: found %q; expected some of the letters x, y and d", flip)
		}
		t.Flips |= tiled.FlipX >> i
	}
	return t, nil
}

const flipLetters = "xyd"

func nameOf(t tiled.Tile) string { return t.Set.Name + ":" + strconv.FormatUint(uint64(t.ID), 10) }

func flipOf(t tiled.Tile) (letters string) {
	for i := range len(flipLetters) {
		if t.Flips&(tiled.FlipX>>i) != 0 {
			letters += flipLetters[i : i+1]
		}
	}
	return letters
}

// savedName is a tile as state holds it: "dungeon:12", "dungeon:12xd" if it is flipped, or "" for none.
func savedName(t tiled.Tile) string {
	if t.Set == nil {
		return ""
	}
	return nameOf(t) + flipOf(t)
}

func (p *palette) findSaved(saved string) (tiled.Tile, error) {
	if saved == "" {
		return tiled.Tile{}, nil
	}
	name := strings.TrimRight(saved, flipLetters)
	return p.find(name, saved[len(name):])
}
