package cli

import (
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/animation"
	"github.com/molen-sim/molen/internal/document"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/render"
	"github.com/molen-sim/molen/value"
)

// gifRate is the most frames a second that a GIF has without --every.
const gifRate = 30

type shotFlags struct {
	runFlags
	scene, out string
	span       tickSpan
	size       pictureSize
	every      tickCount
}

func (f shotFlags) animated() bool { return strings.EqualFold(filepath.Ext(f.out), ".gif") }

// A tickSpan is a flag: N, which starts at 0, or FIRST..LAST.
type tickSpan struct {
	first, last   int64
	given, ranged bool
}

func (*tickSpan) String() string { return "" }
func (*tickSpan) Type() string   { return "N" }

func (t *tickSpan) Set(text string) error {
	from, to, ranged := strings.Cut(text, "..")
	if !ranged {
		from, to = "0", text
	}
	first, badFirst := strconv.ParseUint(from, 10, 53)
	last, badLast := strconv.ParseUint(to, 10, 53)
	if badFirst != nil || badLast != nil || first > last {
		return errors.New("expected a whole number such as 120, or a rising range such as 60..120")
	}
	*t = tickSpan{int64(first), int64(last), true, ranged}
	return nil
}

// A pictureSize is a flag.
type pictureSize struct{ width, height int }

func (p *pictureSize) String() string { return fmt.Sprintf("%dx%d", p.width, p.height) }
func (*pictureSize) Type() string     { return "WxH" }

func (p *pictureSize) Set(text string) error {
	across, down, _ := strings.Cut(text, "x")
	width, badWidth := strconv.Atoi(across)
	height, badHeight := strconv.Atoi(down)
	if badWidth != nil || badHeight != nil || min(width, height) < 1 || max(width, height) > render.MaxSide {
		return fmt.Errorf("expected a size such as 320x200, with 1 to %d pixels each way", render.MaxSide)
	}
	*p = pictureSize{width, height}
	return nil
}

func (s *session) shot() *cobra.Command {
	flags := shotFlags{size: pictureSize{640, 400}}
	c := &cobra.Command{
		Use:   "shot SCENE|FIXTURE|RECORDING --out FILE",
		Short: "Draw a tick as a PNG, or a range of ticks as a GIF",
		Example: `  molen shot scene.json --ticks 120 --size 320x200 --out shot.png
  molen shot win.replay.json --ticks 100..250 --out win.gif
  molen shot match.mrec --scene scene.json --out end.png`,
		Args: cobra.MaximumNArgs(1),
		RunE: work(func(ctx context.Context, args []string) error {
			switch {
			case flags.animated():
			case !strings.EqualFold(filepath.Ext(flags.out), ".png"):
				return misuse{fmt.Errorf("--out is %q; expected a name that ends in .png or .gif", flags.out)}
			case flags.span.ranged || flags.every > 0:
				return misuse{errors.New("a PNG shows one tick; a range and --every need --out FILE.gif")}
			}
			r, err := s.openReel(args, flags)
			if err != nil {
				return err
			}
			defer r.release()
			return s.shoot(ctx, r, flags)
		}),
	}
	c.Flags().Var(&flags.span, "ticks", "how many ticks to run first; for a GIF, FIRST..LAST (default: none of a scene, all of a fixture or a recording)")
	c.Flags().Var(&flags.size, "size", "the picture's width and height in pixels")
	c.Flags().Var((*fileName)(&flags.out), "out", "the `FILE` to write: .png or .gif")
	c.Flags().Var(&flags.every, "every", "ticks between a GIF's frames (default: enough for at most 30 frames a second)")
	c.Flags().Var((*fileName)(&flags.commands), "commands", "a `FILE` of commands to queue first; a fixture will do")
	c.Flags().Var((*fileName)(&flags.from), "from", "start from the keyframe in `FILE`")
	c.Flags().Var((*fileName)(&flags.scene), "scene", "the `SCENE` to play a recording on")
	_ = c.MarkFlagRequired("out")
	s.sceneFlags(c)
	s.bundlesFlag(c)
	return c
}

func (s *session) shoot(ctx context.Context, r *reel, flags shotFlags) error {
	span, err := r.within(flags)
	if err != nil {
		return err
	}
	var camera value.Value
	if r.scene != nil {
		camera = r.scene.Camera()
	}
	renderer, err := render.New(camera, flags.size.width, flags.size.height)
	if err != nil {
		return err
	}
	var what string
	err = replaceStreamed(flags.out, func(out io.Writer) (err error) {
		if flags.animated() {
			what, err = s.film(ctx, out, r, renderer, span, flags)
			return err
		}
		if err := r.seek(ctx, span.last); err != nil {
			return err
		}
		what = fmt.Sprint("tick ", r.world.Tick())
		return cannotWrite(flags.out, png.Encode(out, renderer.Draw(r.world)))
	})
	if err != nil {
		return err
	}
	if len(stage.New(camera).Set(r.world).Props) == 0 {
		s.warn(fmt.Sprintf("there is nothing to draw at tick %d: no entity has a transform and a visible renderable or a collider", r.world.Tick()))
	}
	_, err = fmt.Fprintf(s.stdout, "wrote %s (%s, %s)\n", document.Escape(flags.out), &flags.size, what)
	return err
}

// film writes a GIF, and says what it shows.
func (s *session) film(ctx context.Context, out io.Writer, r *reel, renderer *render.Renderer, span tickSpan, flags shotFlags) (string, error) {
	if err := r.seek(ctx, 0); err != nil {
		return "", err
	}
	rate, every := r.world.TickRate(), int64(flags.every)
	if every == 0 {
		every = int64((rate + gifRate - 1) / gifRate)
	}
	frames := (span.last-span.first)/every + 1
	if err := animation.Check(frames, flags.size.width, flags.size.height); err != nil {
		return "", fmt.Errorf("%w\n  → take fewer --ticks, a larger --every or a smaller --size", err)
	}
	if err := r.seek(ctx, span.first); err != nil {
		return "", err
	}
	report, finish := s.progress("drawing")
	defer finish()
	gif, first := animation.New(every, rate), r.world.Tick()
	gif.Add(renderer.Draw(r.world))
	for frame := int64(1); frame < frames; frame++ {
		for range every {
			if err := r.step(ctx); err != nil {
				return "", err
			}
		}
		gif.Add(renderer.Draw(r.world))
		report(frame+1, frames)
	}
	return fmt.Sprintf("%s, ticks %d to %d", counted(frames, "frame"), first, r.world.Tick()), cannotWrite(flags.out, gif.Encode(out))
}
