package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/pkg/browser"

	"github.com/molen-sim/molen/cli/internal/viewer"
	"github.com/molen-sim/molen/internal/text/document"
)

// farewellGrace is how long the viewer waits, as it stops, for its last answers to be sent.
const farewellGrace = 300 * time.Millisecond

// serve answers the page until ctx is done. Then it keeps what was played, and tells the page where.
func (v *viewServer) serve(ctx context.Context, shown *viewer.Viewer, name string) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", v.addr)
	if err != nil {
		return err
	}
	serving, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	handler, path, once := shown.Handler(), "/", "/"
	if strings.HasSuffix(v.addr, ":0") { // a fixed port is for an address that stays the same
		handler, path, once = viewer.Hide(handler)
	}
	server := &http.Server{
		Handler: handler, ReadTimeout: 10 * time.Second, MaxHeaderBytes: 64 << 10,
		BaseContext: func(net.Listener) context.Context { return serving },
	}
	defer server.Close()
	var background sync.WaitGroup
	if v.onDisk().Scene != nil {
		background.Go(func() { v.watch(serving, shown) })
	}
	if !v.discard {
		background.Go(func() { shown.Autosave(serving) })
	}
	origin := "http://" + listener.Addr().String()
	v.announce(origin+path, origin+once, name)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}

	stop(viewer.ErrStopping)
	background.Wait()
	shown.Wait() // for a request that is in a tick to notice the interrupt
	ctx = v.uninterrupted(ctx)
	farewell, unkept := v.keepUnsaved(ctx, shown)
	shown.SayFarewell(farewell)
	ctx, cancel := context.WithTimeout(ctx, farewellGrace)
	defer cancel()
	_ = server.Shutdown(ctx) // Close ends what is left
	return errors.Join(err, unkept)
}

func (v *viewServer) announce(url, browserURL, name string) {
	fmt.Fprintf(v.stdout, "%s shows %s (ctrl-c to stop)\n", url, document.Escape(name))
	if v.noOpen {
		return
	}
	go func() { // some openers last as long as the browser
		if err := browser.OpenURL(browserURL); err != nil {
			v.warn("could not start a browser; open the address yourself")
		}
	}()
}

// keepUnsaved returns what to tell the page.
func (v *viewServer) keepUnsaved(ctx context.Context, shown *viewer.Viewer) (string, error) {
	if v.discard {
		return "Play that was not saved is discarded, as --discard asked. Run molen view again to go on.", nil
	}
	file, err := shown.Rescue(ctx)
	farewell := "There was no unsaved play on the timeline. Run molen view again to go on."
	if file != "" {
		fmt.Fprintln(v.stdout, "kept what was played in", document.Escape(file))
		farewell = "What you played is kept in " + file + ". Open that with molen view to go on."
	}
	if err != nil {
		return "Some play could not be kept: " + err.Error() + ".", fmt.Errorf("some of what was played could not be kept: %w", err)
	}
	return farewell, nil
}
