package replay_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
)

// drifting builds a game in which a raft moves by what the current gives in each tick.
func drifting(current func(tick int64) float64) replay.Build {
	return func(match kernel.Match) (*kernel.World, error) {
		return kernel.New(kernel.Config{Match: match}, kernel.Plugin{Name: "river", Setup: func(w *kernel.World) error {
			raft, err := w.SpawnAs(w.ID("raft"), kernel.Transforms.With(kernel.Transform{}))
			if err != nil {
				return err
			}
			return w.AddSystem("drift", func(t *kernel.Tick) error {
				kernel.Transforms.Edit(w, raft).Pos[0] += current(t.Number)
				return nil
			})
		}})
	}
}

var (
	calm    = drifting(func(int64) float64 { return 1 })
	flooded = drifting(func(tick int64) float64 { return float64(1 + tick/2) })
)

func orStop[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// traceOf plays four ticks, and returns their trace.
func traceOf(build replay.Build) *replay.Recording {
	var file bytes.Buffer
	if err := (&replay.Fixture{Ticks: 4}).Record(context.Background(), build, &file, replay.Options{}); err != nil {
		log.Fatal(err)
	}
	return orStop(replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len())))
}

// A fixture pins what a run gives, and notices when the game changes.
func ExampleFixture_Verify() {
	fixture := &replay.Fixture{Ticks: 4}
	if err := fixture.Record(context.Background(), calm, nil, replay.Options{}); err != nil {
		log.Fatal(err)
	}
	report := orStop(fixture.Verify(context.Background(), flooded, replay.Options{}))
	fmt.Println(report.Verdict, "at tick", report.Tick.Or(-1))
	// Output: behavior-drift at tick 2
}

// This game keeps its speed in a variable, which a save would lose.
func ExampleFixture_Check() {
	forgetful := func(match kernel.Match) (*kernel.World, error) {
		speed := 0.0
		return drifting(func(int64) float64 { speed++; return speed })(match)
	}
	report := orStop((&replay.Fixture{Ticks: 4}).Check(context.Background(), forgetful, replay.Options{}))
	fmt.Println(report.Verdict)
	// Output: hidden-state
}

func ExampleNewRecorder() {
	w := orStop(calm(kernel.Match{}))
	var file bytes.Buffer
	recorder := orStop(replay.NewRecorder(&file, w, replay.RecordOptions{}))
	for range 100 {
		if err := w.Step(); err != nil {
			log.Fatal(err)
		}
	}
	if err := recorder.Close(); err != nil {
		log.Fatal(err)
	}

	recording := orStop(replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len())))
	report := orStop(recording.Verify(context.Background(), calm, replay.Options{}))
	fmt.Println(report.Verdict, report.Ticks)
	// Output: match 100
}

func ExampleRecording_Seek() {
	w := orStop(traceOf(calm).Seek(context.Background(), calm, 3)).World
	fmt.Println(w.Tick(), kernel.Transforms.View(w, w.ID("raft")).Pos)
	// Output: 3 [3 0 0]
}

// A server believes a client's recording only as far as its commands lead.
func ExampleRecording_Referee() {
	ruling := orStop(traceOf(calm).Referee(context.Background(), calm, replay.RefereeOptions{}))
	fmt.Println("played to tick", ruling.World.Tick())

	_, err := traceOf(flooded).Referee(context.Background(), calm, replay.RefereeOptions{})
	fmt.Println("a faster raft is refused:", errors.Is(err, replay.ErrRefused))
	// Output:
	// played to tick 4
	// a faster raft is refused: true
}

func ExampleRecording_History() {
	err := traceOf(flooded).History(context.Background(), func(w replay.Write) error {
		if w.Writer.System == "drift" {
			fmt.Println(w.Tick, w.Entity, w.Value.Get("pos"))
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 0 raft [1,0,0]
	// 1 raft [2,0,0]
	// 2 raft [4,0,0]
	// 3 raft [6,0,0]
}

// Two traces, perhaps of two machines, say where they part without running anything.
func ExampleCompare() {
	cause := orStop(replay.Compare(context.Background(), traceOf(calm), traceOf(flooded), replay.Options{})).Cause
	field := cause.Fields[0]
	fmt.Println(cause.Tick, cause.Writer.System, field.Name(), field.Before, field.After)
	// Output: 2 drift raft.transform.pos[0] 3 4
}
