package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/viewer"
	"github.com/molen-sim/molen/cli/internal/watch"
	"github.com/molen-sim/molen/internal/text/document"
)

// A viewing is one run of molen view.
type viewing struct {
	*session
	sceneFlag, trace, addr string
	noOpen, discard        bool
	options                viewer.Options

	speaking atomic.Bool          // scripts may log
	files    *watch.Set           // the first run's inputs
	reload   func() (game, error) // loads the first run's scene; nil without one
	open     []io.Closer
}

func (s *session) view() *cobra.Command {
	v := &viewing{session: s}
	c := &cobra.Command{
		Use:   "view [SCENE|FIXTURE|RECORDING] [SECOND]",
		Short: "Play a scene, scrub a run or compare two, in a web page",
		Long: "Serves a page to this computer alone until Ctrl-C, and opens it in a browser. The scene is loaded\n" +
			"again whenever one of its files is saved.",
		Example: `  molen view scene.json
  molen view win.replay.json
  molen view a.mrec b.mrec --scene scene.json`,
		RunE: work(v.run),
	}
	takes(c, 0, 2, playableExtensions...)
	fileFlag(c, &v.trace, "trace-file", "compare the fixture with the trace in `FILE` (default: the one beside it)", "mrec")
	addrFlag(c, &v.addr, "127.0.0.1:0")
	c.Flags().StringVar(&v.options.Player, "as", "", "the `SOURCE` of the keyboard's commands (default: the run's first, or \"player\")")
	c.Flags().BoolVar(&v.noOpen, "no-open", false, "print the address, and start no browser")
	c.Flags().BoolVar(&v.discard, "discard", false, "on Ctrl-C, do not keep play that was not saved")
	s.sceneFlags(c)
	s.recordingFlags(c, &v.sceneFlag)
	return c
}

func (v *viewing) run(ctx context.Context, args []string) (err error) {
	if !viewer.IsLoopback(v.addr) {
		return misuse{fmt.Errorf("--addr is %q; the viewer serves only this computer, so expected a loopback address and a port, such as 127.0.0.1:7070", v.addr)}
	}
	if v.files, err = watch.NewSet(); err != nil {
		return err
	}
	defer func() {
		for _, closer := range append(v.open, v.files) {
			_ = closer.Close()
		}
	}()
	v.console = gate{v.console, &v.speaking}
	sources, err := v.sources(args)
	if err != nil {
		return err
	}
	progress, finish := v.screen.Progress("indexing")
	v.options.Progress = progress
	shown, err := viewer.Open(ctx, v.options, sources...)
	if finish(); err != nil {
		return err
	}
	err = v.serve(ctx, shown, sources[0].Name)
	shown.Wait() // for a request that is in a tick to hear the interrupt
	return errors.Join(err, v.rescue(v.uninterrupted(ctx), shown))
}

// serve returns nil once ctx is done.
func (v *viewing) serve(ctx context.Context, shown *viewer.Viewer, name string) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", v.addr)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer stop()
	server := &http.Server{Handler: shown.Handler(), ReadTimeout: 10 * time.Second, MaxHeaderBytes: 64 << 10}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	url := "http://" + listener.Addr().String() + "/"
	fmt.Fprintf(v.stdout, "%s shows %s (ctrl-c to stop)\n", url, document.Escape(name))
	if v.reload != nil {
		watching.Go(func() { v.watch(ctx, shown) })
	}
	if !v.noOpen {
		go func() { // some openers last as long as the browser
			if err := browser.OpenURL(url); err != nil {
				v.warn("could not start a browser; open the address yourself")
			}
		}()
	}
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// watch loads the scene again whenever one of its files is saved.
func (v *viewing) watch(ctx context.Context, shown *viewer.Viewer) {
	for {
		var next *watch.Set
		err := v.files.Wait(ctx, watchQuiet)
		if err == nil {
			next, err = watch.NewSet()
		}
		if err != nil {
			if ctx.Err() == nil {
				shown.Notify("Hot reload has stopped: " + err.Error())
			}
			return
		}
		_ = v.files.Close()
		v.files = next
		if g, err := v.reload(); err != nil {
			v.printError(err)
			shown.Notify("Not reloaded: " + err.Error())
		} else {
			shown.Reload(ctx, viewed(g))
		}
	}
}

func (v *viewing) rescue(ctx context.Context, shown *viewer.Viewer) error {
	if v.discard {
		return nil
	}
	file, err := shown.Rescue(ctx)
	if err != nil {
		return fmt.Errorf("what was played could not be kept: %w", err)
	}
	if file != "" {
		fmt.Fprintln(v.stdout, "kept what was played in", document.Escape(file))
	}
	return nil
}

// A gate drops what is written while it is shut.
type gate struct {
	out  io.Writer
	open *atomic.Bool
}

func (g gate) Write(data []byte) (int, error) {
	if !g.open.Load() {
		return len(data), nil
	}
	return g.out.Write(data)
}
