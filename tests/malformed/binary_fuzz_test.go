package malformed

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/vehicle"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// reframed writes a recording again, with sound checksums, and with one of its
// documents or ticks spoiled.
func reframed(t *testing.T, file []byte, part int, dice []byte) []byte {
	r := must.Get(mrec.NewReader(bytes.NewReader(file), int64(len(file))))
	chunks := slices.Clone(r.Chunks)
	if r.Desync.Kind != 0 {
		chunks = append(chunks, r.Desync)
	}
	diceFor := func(i int) []byte { return map[int][]byte{part % (len(chunks) + 2): dice}[i] }
	var out bytes.Buffer
	w := must.Get(mrec.NewWriter(&out, spoiled(t, r.Header, diceFor(len(chunks)))))
	for i, c := range chunks {
		if !c.HoldsTicks() {
			must.Do(w.JSON(c.Kind, c.Tick, spoiled(t, must.Get(r.JSON(c)), diceFor(i))))
			continue
		}
		for ticks := must.Get(r.Ticks(c)); ticks.More(); {
			tick := *must.Get(ticks.Next())
			if dice := diceFor(i); len(dice) > 1 && (len(tick.Messages) > 0 || int64(dice[0])%c.Count == tick.Number-c.Tick) {
				spoilTick(t, &tick, dice)
			}
			must.Do(w.Tick(&tick))
		}
	}
	if r.End.Defined() {
		must.Do(w.JSON(mrec.End, 0, spoiled(t, r.End, diceFor(len(chunks)+1))))
	}
	must.Do(w.Flush())
	return out.Bytes()
}

func spoilTick(t *testing.T, tick *mrec.Tick, dice []byte) {
	tick.Messages = slices.Clone(tick.Messages)
	for i := range tick.Messages {
		tick.Messages[i].Data = spoiled(t, tick.Messages[i].Data, dice)
	}
	switch dice[1] % 8 {
	case 0:
		tick.Number = max(0, tick.Number+int64(int8(dice[1]))/8)
	case 1:
		tick.Commands = append(slices.Clone(tick.Commands), kernel.Command{Source: "p1", Type: "feed", Payload: value.Object()})
	case 2:
		tick.Fault = "spoiled"
	case 3:
		tick.Checksum++
	case 4:
		tick.Events++
	case 5:
		tick.Acts = tick.Acts[int(dice[0])%(len(tick.Acts)+1):]
	}
}

func FuzzRecording(f *testing.F) {
	camp := load("camp")
	var files [][]byte
	for i, file := range within(frozen, "reloaded.mrec healed.p2.mrec disputed.p1.mrec faulted.p1.mrec healed.relay.mrec disputed.relay.mrec") {
		files = append(files, read(file))
		f.Add(uint8(i), uint8(i), []byte("a change"))
	}
	var trace bytes.Buffer
	must.Do((&replay.Fixture{Ticks: 6}).Record(f.Context(), camp.Build, &trace, replay.Options{}))
	files = append(files, trace.Bytes())
	f.Add(uint8(len(files)-1), uint8(0), []byte{})
	f.Fuzz(func(t *testing.T, which, part uint8, dice []byte) {
		defer boundAllocation(t)()
		open := func(file []byte) (*replay.Recording, error) {
			return replay.Open(bytes.NewReader(file), int64(len(file)))
		}
		ctx, file := t.Context(), files[int(which)%len(files)]
		r, err := open(reframed(t, file, int(part), dice))
		if err != nil && len(dice) == 0 {
			t.Fatal(err)
		} else if err != nil {
			return
		}
		show := func(report *replay.Report, err error) {
			if unpanicked(t, err) == nil {
				_, _ = report.String(), report.JSON().AppendJSON(nil)
			}
		}
		show(r.Verify(ctx, camp.Build, replay.Options{}))
		show(replay.Compare(ctx, r, must.Get(open(file)), replay.Options{}))
		middle := (r.Summary().FirstTick + r.Summary().EndTick) / 2
		if p, err := r.Seek(ctx, camp.Build, middle); unpanicked(t, err) == nil && p.World.Tick() != middle {
			t.Errorf("a seek to %d ends at %d", middle, p.World.Tick())
		}
		_, err = r.Referee(ctx, camp.Build, replay.RefereeOptions{})
		for _, err := range []error{err, r.Retrace(ctx, camp.Build, io.Discard), r.History(ctx, func(replay.Write) error { return nil })} {
			_ = unpanicked(t, err)
		}
	})
}

// withSoundCRCs mends the CRC of each chunk of a PNG file.
func withSoundCRCs(file []byte) []byte {
	file = bytes.Clone(file)
	for rest := file[min(8, len(file)):]; len(rest) >= 12 && int64(binary.BigEndian.Uint32(rest)) <= int64(len(rest)-12); {
		end := 8 + binary.BigEndian.Uint32(rest)
		binary.BigEndian.PutUint32(rest[end:], crc32.ChecksumIEEE(rest[4:end]))
		rest = rest[end+4:]
	}
	return file
}

func FuzzHeightmap(f *testing.F) {
	f.Add(read(frozen + "game/terrain/height.png"))
	f.Fuzz(func(t *testing.T, file []byte) {
		defer boundAllocation(t)()
		terrain, err := physics.NewTerrain(physics.TerrainLayout{ChunkSize: 8, GridSize: [2]float64{1, 1}, MaxHeight: 2}, withSoundCRCs(file))
		if err == nil && !(math.Abs(terrain.HeightAt(3, 8)-1) <= 1) {
			t.Fatal(terrain.HeightAt(3, 8))
		}
	})
}

func FuzzVehicleSnapshot(f *testing.F) {
	game := load("game")
	for _, file := range within(frozen, "car.snapshot plane.snapshot") {
		data := read(file)
		f.Add(data[:len(data)-crc32.Size])
	}
	w := must.Get(game.Build(kernel.Match{}))
	fresh := w.Hash()
	f.Fuzz(func(t *testing.T, body []byte) {
		data := binary.LittleEndian.AppendUint32(bytes.Clone(body), crc32.ChecksumIEEE(body))
		for _, id := range []string{"car", "plane"} {
			if err := vehicle.Restore(w, w.ID(id), data); err == nil {
				restored := w
				w = must.Get(game.Build(kernel.Match{}))
				playable(t, restored, game)
			} else if w.Hash() != fresh {
				t.Fatalf("the world changed, though the restore failed: %v", err)
			}
		}
	})
}
