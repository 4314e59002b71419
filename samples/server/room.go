package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/molen-sim/molen/host"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// A room is one match.
type room struct {
	name string
	host *host.Host
	file *os.File // nil if it is not recorded
}

// openRoom seeds a world with the room's name, and records it if given a folder.
func openRoom(game *scene.Scene, name, folder string) (*room, error) {
	w, err := game.Build(kernel.Match{Seed: value.String(name)})
	if err != nil {
		return nil, err
	}
	r, opts := &room{name: name}, host.Options{}
	if folder != "" {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return nil, err
		}
		if r.file, err = os.Create(filepath.Join(folder, name+".mrec")); err != nil {
			return nil, err
		}
		opts.Record = r.file
	}
	r.host, err = host.New(w, opts)
	return r, err
}

// play returns when ctx is done or the world faults.
func (r *room) play(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	var left, right error
	var bots sync.WaitGroup
	bots.Go(func() { left = r.bot(ctx, "left") })
	bots.Go(func() { right = r.bot(ctx, "right") })
	err := r.host.Run(ctx)
	cancel()
	bots.Wait()
	return errors.Join(err, left, right)
}

// bot stands where a real server has the goroutine that reads a player's socket.
func (r *room) bot(ctx context.Context, side string) error {
	payload := value.Object(value.M("side", value.String(side)))
	for seq := int64(1); ; seq++ {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(70 * time.Millisecond):
		}
		if err := r.host.Submit(kernel.Command{Source: side, Seq: seq, Type: "pull", Payload: payload}); err != nil {
			return err
		}
	}
}

func (r *room) report(out io.Writer) error {
	return r.host.Do(func(w *kernel.World) error {
		rope := w.Get(w.ID("rope"), "rope")
		_, err := fmt.Fprintf(out, "%s: tick %d, left %s, right %s\n", r.name, w.Tick(), rope.Get("left"), rope.Get("right"))
		return err
	})
}

func (r *room) close() error {
	err := r.host.Close()
	if r.file != nil {
		err = errors.Join(err, r.file.Close())
	}
	return err
}
