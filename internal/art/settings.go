package art

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const (
	nameSchema = `{"type": "string", "minLength": 1}`
	pathSchema = `{"type": "string", "format": "path"}`

	settingsSchema = `{
	"sprites": {"type": "array", "items": {"type": "object", "required": ["name", "image"], "properties": {
		"name": ` + nameSchema + `, "image": ` + pathSchema + `,
		"grid": {"type": "array", "items": {"type": "integer", "minimum": 1, "maximum": 4096}, "minItems": 2, "maxItems": 2},
		"frames": {"type": "array", "items": {"type": "integer", "minimum": 0, "maximum": 16777215}, "minItems": 1},
		"fps": {"type": "number", "minimum": 0, "maximum": 1000},
		"size": {"type": "array", "items": {"type": "number", "minimum": 0, "maximum": 1000000}, "minItems": 2, "maxItems": 2},
		"order": {"type": "number", "minimum": -1000000, "maximum": 1000000},
		"upright": {"type": "boolean"},
		"plane": {"type": "string", "enum": ["xz", "xy"]}}}},
	"sounds": {"type": "array", "items": {"type": "object", "required": ["name", "file"], "properties": {
		"name": ` + nameSchema + `, "file": ` + pathSchema + `,
		"gain": {"type": "number", "minimum": 0, "maximum": 4},
		"on": {"type": "array", "items": ` + nameSchema + `}}}}}`
)

// A Sprite is a picture with a name.
type Sprite struct {
	Picture // of the first cell of its grid
	Side    bool
	frames  []int
	fps     float64
}

// A Sound is a file with a name, as the exported page takes it.
type Sound struct {
	Name string   `json:"name"`
	URL  string   `json:"url"`
	Gain float64  `json:"gain"`
	On   []string `json:"on,omitempty"` // the events that play it
}

// Frame returns the picture of one of the sprite's frames, which repeat.
func (s *Sprite) Frame(n int64) Picture {
	p, count := s.Picture, int64(len(s.frames))
	cell, columns := s.frames[(n%count+count)%count], p.Width/p.W
	p.X, p.Y = cell%columns*p.W, cell/columns*p.H
	return p
}

// FrameAt returns the number of the frame that shows at a world's tick.
func (s *Sprite) FrameAt(w *kernel.World) int64 {
	return dmath.Int64(dmath.Floor(float64(float64(float64(w.Tick())*s.fps) / float64(w.TickRate()))))
}

// ForScenes returns the plugin that reads "sprites" and "sounds". It has no name, and so is in no world.
func ForScenes() kernel.Plugin { return kernel.Plugin{Settings: settingsSchema, Configure: configure} }

func configure(s kernel.Scene, _ *kernel.Plugin) error {
	loader, ok := s.(Loader)
	if !ok {
		return nil
	}
	l, view := loader.Library(), s.Get("tilemap").Get("view").Text()
	l.Side = view == "side" || view == "" && s.Get("physics").Get("engine").Text() == "platformer"
	each := func(key, member string, kind Kind, add func(entry value.Value, f *File) error) {
		named := map[string]bool{}
		for i, entry := range s.Get(key).Elements() {
			name, place := entry.Get("name").Text(), []string{key, strconv.Itoa(i), member}
			if named[name] {
				s.Reject(fmt.Errorf("two %s are called %q", key, name), key, place[1], "name")
			}
			named[name] = true
			f, err := loader.ReadArt(kind, "", place...)
			if err == nil {
				err = add(entry, f)
			}
			if err != nil && s.Validating() {
				s.Reject(err, place...)
			} else if err != nil { // a simulation needs none of it
				l.Problems = append(l.Problems, fmt.Sprintf("%s: %q is left out: %v", key, name, err))
			}
		}
	}
	each("sprites", "image", Image, l.addSprite)
	each("sounds", "file", Audio, l.addSound)
	return nil
}

func (l *Library) addSprite(entry value.Value, f *File) error {
	s := &Sprite{Side: l.Side, fps: entry.Get("fps").Float()}
	s.Region, s.Tint, s.Opacity = Region{Texture: Texture{File: f}, W: f.Width, H: f.Height}, [3]uint8{255, 255, 255}, 1
	s.Order, s.Upright = entry.Get("order").Float(), entry.Get("upright").Bool()
	if plane := entry.Get("plane"); plane.Defined() {
		s.Side = plane.Text() == "xy"
	}
	if grid := entry.Get("grid"); grid.Defined() {
		s.W, s.H = whole(grid.At(0)), whole(grid.At(1))
	}
	s.Size = dmath.Vec2{1, float64(float64(s.H) / float64(s.W))}
	if size := entry.Get("size"); size.Defined() {
		s.Size = dmath.Vec2{size.At(0).Float(), size.At(1).Float()}
	}
	cells := f.Width / s.W * (f.Height / s.H)
	if cells == 0 {
		return fmt.Errorf("the image is %d by %d pixels, which is less than one cell of the grid", f.Width, f.Height)
	}
	for _, frame := range entry.Get("frames").Elements() {
		s.frames = append(s.frames, whole(frame))
	}
	if s.frames == nil {
		s.frames = []int{0}
	}
	if last := slices.Max(s.frames); last >= cells {
		return fmt.Errorf("frames has %d, and the image has cells 0 to %d", last, cells-1)
	}
	l.Sprites[entry.Get("name").Text()] = s
	return nil
}

func whole(v value.Value) int {
	n, _ := v.Int()
	return int(n)
}

func (l *Library) addSound(entry value.Value, f *File) error {
	s := Sound{Name: entry.Get("name").Text(), URL: Folder + f.Key, Gain: 1}
	if gain := entry.Get("gain"); gain.Defined() {
		s.Gain = gain.Float()
	}
	for _, event := range entry.Get("on").Elements() {
		s.On = append(s.On, event.Text())
	}
	l.Sounds = append(l.Sounds, s)
	return nil
}
