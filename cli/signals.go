package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

// These have no names on js.
const (
	hangUp     = syscall.Signal(1)
	brokenPipe = syscall.Signal(13)
)

const (
	// repeatWindow is how long a repeated signal counts as the first: a terminal that
	// closes, and timeout(1), each send theirs twice.
	repeatWindow = time.Second
	// stopDeadline ends a command that is stuck after SIGTERM or SIGHUP, whose sender
	// may not be there to try again. It is longer than relayShutdownTimeout.
	stopDeadline = 30 * time.Second
)

// untilSignalled returns a context that Ctrl-C, SIGTERM or a closed terminal ends, so
// that every command finishes its files. A second signal ends even a stuck system.
func untilSignalled() context.Context {
	received := make(chan os.Signal, 1)
	signal.Notify(received, os.Interrupt, syscall.SIGTERM)
	// nohup ignores SIGHUP. As wasm there are no signals, and asking about one panics.
	if runtime.GOARCH != "wasm" && !signal.Ignored(hangUp) {
		signal.Notify(received, hangUp)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		first := <-received
		signal.Ignore(brokenPipe) // the signal may also have ended whoever reads the output
		cancel()
		if first == os.Interrupt {
			signal.Stop(received)
			return
		}
		time.AfterFunc(repeatWindow, func() { signal.Stop(received) })
		time.AfterFunc(stopDeadline, func() {
			fmt.Fprintf(os.Stderr, "the command did not stop within %v of the signal\n", stopDeadline)
			os.Exit(exitInterrupted)
		})
	}()
	return ctx
}
