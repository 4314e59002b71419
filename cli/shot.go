package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/format/animation"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/render"
)

// gifRate is the most frames a second that a GIF has without --every.
const gifRate = 30

type shotFlags struct {
	out   string
	span  tickSpan
	size  pictureSize
	every int64
}

func (f *shotFlags) animated() bool { return strings.EqualFold(filepath.Ext(f.out), ".gif") }

func shotCommand(s *session) *cobra.Command {
	flags := shotFlags{size: pictureSize{640, 400}}
	c := &cobra.Command{
		Use:   "shot [SCENE|FIXTURE|RECORDING] --out FILE",
		Short: "Draw a tick as a PNG, or a range of ticks as a GIF",
		Long:  "Draws in software, through the scene's camera, with the same bytes on every platform.",
		Example: `  molen shot scene.json --ticks 120 --size 320x200 --out shot.png
  molen shot win.replay.json --ticks 100..130 --out win.gif
  molen shot run.mrec --scene scene.json --out end.png`,
		RunE: work(func(ctx context.Context, args []string) error {
			switch {
			case flags.animated():
			case !strings.EqualFold(filepath.Ext(flags.out), ".png"):
				return misusef("--out is %q; expected a name that ends in .png or .gif", flags.out)
			case flags.span.ranged || flags.every > 0:
				return misusef("a PNG shows one tick; a range and --every need --out FILE.gif")
			}
			if err := s.opener.CheckRecordingNamed(args); err != nil {
				return err
			}
			run, err := s.opener.Open(optional(args), open.Scene, open.Fixture, open.Recording)
			if err != nil {
				return err
			}
			defer run.Close()
			if run.Kind == open.Recording {
				s.opener.Console = io.Discard // it seeks through a run that has been made
			}
			return shoot(ctx, s, run, flags)
		}),
	}
	takes(c, 0, 1, playableExtensions...)
	c.Flags().Var(&flags.span, "ticks", "run for `N` ticks; a GIF also takes FIRST..LAST (default: none of a scene, all of a fixture or a recording)")
	c.Flags().Var(&flags.size, "size", "the picture's width and height in pixels")
	outFileFlag(c, &flags.out, "; its name ends in .png or .gif", "png", "gif")
	needs(c, "out")
	numberFlag(c, &flags.every, "every", 1, "give a GIF a frame every `N` ticks (default: enough for at most 30 frames a second)")
	s.startFlags(c)
	s.sceneFlags(c)
	s.recordingFlags(c)
	return c
}

// ticksOf returns the ticks of a run that the flags ask for, as its world counts them.
func (f *shotFlags) ticksOf(run *open.Run) (first, last int64, err error) {
	if run.Kind == open.Scene {
		if !f.span.given && f.animated() {
			return 0, 0, misusef("a GIF of a scene needs --ticks N or --ticks FIRST..LAST")
		}
		run.Fixture.Ticks = f.span.last
	}
	start, end := run.Span()
	length := max(end-start, 0) // a recording that was rewound may end before its start
	switch {
	case !f.span.given:
		first, last = start, start+length
	case f.span.last > length:
		return 0, 0, fmt.Errorf("--ticks asks for %d, and %s has only %d", f.span.last, run.File, length)
	default:
		first, last = start+f.span.first, start+f.span.last
	}
	if !f.animated() {
		first = last
	}
	return first, last, nil
}

func shoot(ctx context.Context, s *session, run *open.Run, flags shotFlags) error {
	if err := run.LoadGame(); err != nil {
		return err
	}
	first, last, err := flags.ticksOf(run)
	if err != nil {
		return err
	}
	renderer, err := render.New(run.Game.Camera, flags.size.width, flags.size.height)
	if err != nil {
		return err
	}
	var ground shotGround
	ground.tiles, ground.problem = terrainTiles(run.Game)
	what := fmt.Sprint("tick ", last)
	var player *playback.Player
	err = atomicfile.Stream(flags.out, func(out *atomicfile.Draft) (err error) {
		progress, finish := s.screen.Progress("drawing")
		defer finish()
		if player, err = run.Seek(ctx, first, progress); err != nil {
			return err
		}
		if !flags.animated() {
			return atomicfile.CannotWrite(flags.out, png.Encode(out, renderer.Draw(ground.under(player.World))))
		}
		gif, frames, err := flags.newGIF(last-first, player.World.TickRate())
		if err != nil {
			return err
		}
		gif.Add(renderer.Draw(ground.under(player.World)))
		for frame := int64(1); frame < frames; frame++ {
			if err := player.Advance(ctx, flags.every, nil); errors.Is(err, io.EOF) { // only a rewound recording ends early
				return fmt.Errorf("%s ends at tick %d", run.File, player.World.Tick())
			} else if err != nil {
				return run.NameFile(err)
			}
			gif.Add(renderer.Draw(ground.under(player.World)))
			progress(frame+1, frames)
		}
		run.WarnOfDrift(player.World)
		what = fmt.Sprintf("%s, ticks %d to %d", counted(frames, "frame"), first, player.World.Tick())
		return atomicfile.CannotWrite(flags.out, gif.Encode(out))
	})
	if err != nil {
		return err
	}
	s.warnOfArt(art.Of(player.World))
	s.warnOfGround(&ground)
	if w := player.World; !ground.drawn && len(stage.New(run.Game.Camera).Set(w).Props) == 0 {
		s.warn(fmt.Sprintf("there is nothing to draw at tick %d: no entity has a transform and a visible renderable or a collider", w.Tick()))
	}
	_, err = fmt.Fprintf(s.stdout, "wrote %s (%s, %s)\n", document.Escape(flags.out), &flags.size, what)
	return err
}

func (s *session) warnOfArt(library *art.Library) {
	for _, problem := range slices.Concat(library.Problems, library.DrawingProblems()) {
		s.warn(document.Escape(problem))
	}
}

// newGIF returns an empty GIF for so many ticks, and how many frames it is to have. It
// gives --every its default.
func (f *shotFlags) newGIF(ticks int64, rate int) (gif *animation.Animation, frames int64, err error) {
	f.every = cmp.Or(f.every, int64((rate+gifRate-1)/gifRate))
	frames = ticks/f.every + 1
	if err := animation.Check(frames, f.size.width, f.size.height); err != nil {
		return nil, 0, fmt.Errorf("%w\n  → take fewer --ticks, a larger --every or a smaller --size", err)
	}
	return animation.New(f.every, rate), frames, nil
}
