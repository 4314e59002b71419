package inspect

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// Traced adds up the writes before a tick, and so needs no scene.
func Traced(ctx context.Context, r *replay.Recording, tick int64) (entities []kernel.Entity, err error) {
	state, reached := map[string]value.Value{}, errors.New("reached")
	err = r.History(ctx, func(w replay.Write) error {
		switch {
		case w.Tick > tick || w.Tick == tick && !beforeItsTick(w):
			return reached
		case w.Entity == "":
		case w.Component != "":
			state[w.Entity] = state[w.Entity].With(value.M(w.Component, w.Value))
		case w.Value.Defined():
			state[w.Entity] = value.Object()
		default:
			delete(state, w.Entity)
		}
		return nil
	})
	if err != nil && !errors.Is(err, reached) {
		return nil, err
	}
	for id, components := range state { // Select sorts them
		entities = append(entities, kernel.Entity{ID: id, Components: components})
	}
	return entities, nil
}

// beforeItsTick reports whether a write is part of the state that its tick starts from.
func beforeItsTick(w replay.Write) bool {
	return w.Writer.System == "$build" || w.Writer.System == "$outside"
}

// Retrace visits the writes of the trace that record makes, even if its run fails, since they may say why.
func Retrace(ctx context.Context, visit func(replay.Write) error, record func(io.Writer) error) error {
	var trace bytes.Buffer
	failed := record(&trace)
	recording, err := replay.Open(bytes.NewReader(trace.Bytes()), int64(trace.Len()))
	if err == nil {
		err = recording.History(ctx, visit)
	}
	if failed != nil {
		return failed
	}
	return err
}
