// Server runs many worlds of one embedded scene in one process, each with two bots.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/molen-sim/molen/scene"
)

//go:embed game
var files embed.FS

func main() {
	worlds := flag.Int("worlds", 8, "how many worlds to run")
	length := flag.Duration("for", 5*time.Second, "how long to run them")
	record := flag.String("record", "", "the `folder` to write a recording of each world in")
	flag.Parse()
	if *worlds < 1 || *length <= 0 || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "server: -worlds and -for must be above 0, and there are no other arguments")
		os.Exit(2)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	rooms, err := openRooms(*worlds, *record)
	if err == nil {
		err = serve(ctx, rooms, *length, os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "server:", err)
		os.Exit(1)
	}
}

// openRooms reads and compiles the scene once, for all its worlds.
func openRooms(count int, folder string) ([]*room, error) {
	game, err := scene.Load(files, "game/scene.json", scene.Options{})
	if err != nil {
		return nil, err
	}
	rooms := make([]*room, count)
	for i := range rooms {
		if rooms[i], err = openRoom(game, fmt.Sprintf("room-%d", i+1), folder); err != nil {
			return nil, err
		}
	}
	return rooms, nil
}

// serve runs each room on its own goroutine. One that fails stops alone.
func serve(ctx context.Context, rooms []*room, length time.Duration, out io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	failures := make([]error, len(rooms))
	var running sync.WaitGroup
	for i, r := range rooms {
		running.Go(func() { failures[i] = r.play(ctx) })
	}
	running.Wait()
	for i, r := range rooms {
		if err := errors.Join(failures[i], r.report(out), r.close()); err != nil {
			failures[i] = fmt.Errorf("%s: %w", r.name, err)
		}
	}
	return errors.Join(failures...)
}
