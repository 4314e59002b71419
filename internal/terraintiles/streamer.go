// Package terraintiles streams a terrain's tiles round an observer, for the viewer and for
// pictures. It is never given a world, so no simulation can depend on what is loaded.
//
//   - descriptor.go: the grid and its settings
//   - policy.go: which tiles to load and to drop
//   - surface.go: one tile, and its mesh at each level of detail
//   - streamer.go: reading the files in the background
package terraintiles

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

// A Source is a terrain's files. It has the fields of scene.TerrainFiles.
type Source struct {
	Descriptor   string // its name, for Read
	HasHeightmap bool
	Read         func(relative string) ([]byte, error)
}

// A Streamer holds the tiles near an observer. It is for one goroutine at a time, and needs no closing.
type Streamer struct {
	source   Source
	policy   *policy
	results  chan result // has room for every load, so none waits for a reader
	found    bool        // some tile has a file
	reported map[tile]bool
	problems []string
}

type result struct {
	tile    tile
	surface *surface
	err     error
}

// Open reads the descriptor. It returns nil if the terrain is its heightmap alone.
func Open(source Source) (*Streamer, error) {
	data, err := source.Read(source.Descriptor)
	if err != nil {
		return nil, err
	}
	d, err := parseDescriptor(data)
	if err == nil && source.HasHeightmap && !d.numbered() {
		return nil, nil //nolint:nilnil // every descriptor must name tiles, even if there are none
	}
	if err == nil {
		err = d.checkPath()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source.Descriptor, err)
	}
	return &Streamer{source: source, policy: newPolicy(d), results: make(chan result, d.maxLoads), reported: map[tile]bool{}}, nil
}

func parseDescriptor(data []byte) (*descriptor, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	doc, _, err := value.ParseDocument(text)
	if err != nil {
		return nil, err
	}
	return readDescriptor(doc)
}

// Update starts loads, and returns the tiles that are ready. It does not wait.
func (s *Streamer) Update(observer dmath.Vec3) []drawing.Model {
	at := s.policy.inTiles(observer)
	for len(s.results) > 0 {
		s.accept(<-s.results)
	}
	s.load(s.policy.update(at))
	return s.models(at)
}

// Settle is Update, but waits for the wanted tiles. It does not try again one that has failed.
func (s *Streamer) Settle(observer dmath.Vec3) []drawing.Model {
	at := s.policy.inTiles(observer)
	for s.load(s.policy.update(at)); s.Loading(); s.load(s.policy.update(at)) {
		for s.Loading() {
			r := <-s.results
			s.accept(r)
			if r.err != nil {
				s.policy.absent(r.tile)
			}
		}
	}
	return s.models(at)
}

// Loading reports whether the next update may have more tiles.
func (s *Streamer) Loading() bool { return len(s.policy.loading) > 0 }

// Problems returns what has gone wrong since the last call. A tile is named once.
func (s *Streamer) Problems() []string {
	problems := s.problems
	if !s.found && !s.source.HasHeightmap && !s.Loading() && len(s.policy.holes) > 0 {
		s.found = true // so that it is said once
		problems = append(problems, fmt.Sprintf("%s: no tile near the camera has a file at %.80q", s.source.Descriptor, s.policy.heightURL))
	}
	s.problems = nil
	slices.Sort(problems)
	return problems
}

func (s *Streamer) load(tiles []tile) {
	d := s.policy.descriptor
	for _, t := range tiles {
		go func() {
			png, err := s.source.Read(d.path(t))
			if err != nil {
				s.results <- result{tile: t, err: err}
				return
			}
			surface, err := newSurface(d, png)
			if err != nil {
				err = fmt.Errorf("%s: %w", d.path(t), err)
			}
			s.results <- result{t, surface, err}
		}()
	}
}

func (s *Streamer) accept(r result) {
	if errors.Is(r.err, fs.ErrNotExist) {
		s.policy.absent(r.tile)
		return
	}
	s.found = true
	if r.err == nil {
		s.policy.loaded(r.tile, r.surface)
		return
	}
	s.policy.failed(r.tile)
	if !s.reported[r.tile] {
		s.reported[r.tile] = true
		s.problems = append(s.problems, fmt.Sprintf("terrain tile %d, %d is not drawn: %v", r.tile.i, r.tile.j, r.err))
	}
}

type meshKey struct {
	surface *surface
	level   int
}

func (s *Streamer) models(at dmath.Vec2) (models []drawing.Model) {
	p := s.policy
	for _, t := range p.resident() {
		key := meshKey{p.held[t].surface, p.level(t.distance(at))}
		corner := p.origin.Add(dmath.Vec2{float64(t.i), float64(t.j)}.Scale(p.chunkSize))
		models = append(models, drawing.Model{
			Shape: drawing.Triangles, Size: dmath.Vec3{1, 1, 1}, Offset: dmath.Vec3{corner[0], 0, corner[1]}, Color: [3]uint8{255, 255, 255},
			Mesh: drawing.Mesh{Key: key, Build: func() ([]dmath.Vec3, []int, []dmath.Vec3) { return key.surface.triangles(key.level) }},
		})
	}
	return models
}
