package wire

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/value"
)

var payloads = []string{
	`null`, `-0`, `[]`, `{"z":1,"a":-0,"__proto__":{"x":1}}`, `"e200 1.2.3 --"`, `"\ud800 é \u0000"`,
	`[1e21,5e-324,1.7976931348623157e308]`, `{"2":0,"10":0,"k0":0}`,
}

func randomPayload(r *rand.Rand) value.Value {
	switch r.IntN(4) {
	case 0:
		return value.MustParse(payloads[r.IntN(len(payloads))])
	case 1:
		return value.Numbers(math.Float64frombits(r.Uint64()&^(1<<52)), float64(r.IntN(100)))
	case 2: // more shapes than are remembered, some too long to be
		return value.String(strings.Repeat("a", r.IntN(100)*r.IntN(8)))
	}
	return value.Object(value.M("x", value.Number(r.Float64())))
}

func randomMessage(r *rand.Rand) Message {
	n := func() int64 { return r.Int64N(1 << r.IntN(53)) }
	flag := func() bool { return r.IntN(2) == 0 }
	text := func() string { return strings.Repeat("é", r.IntN(9)) }
	commands := func(seats int) (list []Command) {
		for range r.IntN(9) {
			list = append(list, Command{r.IntN(seats), r.Int64N(3), text(), randomPayload(r)})
		}
		return list
	}
	all := []Message{
		Hello{Version, text(), flag(), flag(), text(), value.Value{}, nil, "", false}, Seated{text(), n()},
		Hello{Version2, text(), flag(), flag(), text(), value.Value{}, []string{text(), text()}, text(), flag()}, Roster{5, 4}, Offer{randomPayload(r)},
		Ready{randomPayload(r), randomPayload(r), n(), n(), flag(), n()}, Welcome{text(), text(), n(), n(), n()},
		Input{n(), commands(1)}, Frame{n(), commands(MaxSeats), n() - 99}, Checks{n(), n(), []uint64{r.Uint64(), 0}},
		Standing{n(), n(), flag()}, Want{n()}, Ping{-n()}, Pong{math.MaxInt64}, Bye{text()},
		State{Purpose(r.IntN(5)), n(), text(), r.Uint64(), n(), flag(), bytes.Repeat([]byte{7}, r.IntN(2)*r.IntN(99))},
	}
	return all[r.IntN(len(all))]
}

// carry passes messages through an outbox and a decoder, and counts the packets.
func carry(t *testing.T, messages []Message) (packets int) {
	t.Helper()
	var d Decoder
	var got []Message
	out := Outbox{Send: func(packet []byte) {
		decoded, err := d.Decode(packet)
		if err != nil {
			t.Fatal(err)
		}
		clear(packet)
		got, packets = append(got, decoded...), packets+1
	}}
	for _, m := range messages {
		out.Add(m)
	}
	out.Flush()
	if len(got) != len(messages) {
		t.Fatalf("%d messages of %d arrived", len(got), len(messages))
	}
	for i, m := range messages {
		// A value prints with its member order and its sign of zero.
		if a, b := fmt.Sprintf("%T%+v", got[i], got[i]), fmt.Sprintf("%T%+v", m, m); a != b {
			t.Fatalf("message %d is %.300s, want %.300s", i, a, b)
		}
	}
	return packets
}

func TestRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var messages []Message
	for range 5000 {
		messages = append(messages, randomMessage(r))
	}
	if packets := carry(t, messages); packets < 2 {
		t.Errorf("it took %d packets, so none was filled", packets)
	}
}

func TestLargestMessages(t *testing.T) {
	var frame Frame
	for i := range MaxSeats * MaxCommands { // lone digits are the worst case, and no two shapes are alike
		c := Command{Seat: i % MaxSeats, Seq: value.MaxInteger - int64(i), Type: fmt.Sprintf("%04d", i)}
		c.Payload = value.String(strings.Repeat("1a", (MaxInputBytes/MaxCommands-6)/2))
		frame.Commands = append(frame.Commands, c)
	}
	big := Command{Payload: value.String(strings.Repeat("1", MaxCommand-2))}
	messages := []Message{State{Data: make([]byte, MaxPiece)}, frame, frame, Checks{Sums: make([]uint64, MaxChecks)}}
	carry(t, append(messages, slices.Repeat([]Message{Input{Commands: []Command{big, big, big}}}, 20)...))
}

func TestFourBusyPlayersCostUnderTwoKilobytesASecond(t *testing.T) {
	const seconds, rate, start = 10, 30, 100_000 // an hour into the match
	r := rand.New(rand.NewPCG(1, 1))
	axis := func() value.Value { return value.Number(float64(r.IntN(201)-100) / 100) }
	var down, up int
	toPlayer, toRoom := Outbox{Send: func(p []byte) { down += len(p) }}, Outbox{Send: func(p []byte) { up += len(p) }}
	for tick := int64(start); tick < start+seconds*rate; tick++ {
		frame := Frame{Tick: tick, Lead: 1}
		for seat := range 4 {
			frame.Commands = append(frame.Commands, Command{seat, tick, "move", value.Object(value.M("x", axis()), value.M("z", axis()))})
		}
		toPlayer.Add(frame)
		toPlayer.Add(Standing{Agreed: tick - 3, Settled: tick - 5})
		toRoom.Add(Input{tick, frame.Commands[:1]})
		toRoom.Add(Checks{Tick: tick, Sums: []uint64{r.Uint64()}})
		if tick%rate == 0 {
			toRoom.Add(Ping{3600e9})
			toPlayer.Add(Pong{3600e9})
		}
		toPlayer.Flush()
		toRoom.Flush()
	}
	t.Logf("%d B/s down, %d B/s up", down/seconds, up/seconds)
	if max(down, up) >= 2000*seconds {
		t.Error("that is over 2 kB/s")
	}
}

func encode(messages ...Message) (packet []byte) {
	var e Encoder
	for _, m := range messages {
		packet = e.Append(packet, m)
	}
	return packet
}

func TestHelloOfAnotherVersion(t *testing.T) {
	got, err := new(Decoder).Decode([]byte{1, 6, 0xff, 0xff, 0xff})
	if err != nil || len(got) != 1 || got[0].(Hello).Version != 3 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestReasonIsMendedAndCut(t *testing.T) {
	got, err := new(Decoder).Decode(encode(Bye{"\xff" + strings.Repeat("é", MaxText)}))
	if want := (Bye{"\uFFFD" + strings.Repeat("é", (MaxText-3)/2)}); err != nil || got[0] != want {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	offer := func(text string) []byte { return append(appendCount([]byte{byte(kindOffer)}, len(text)), text...) }
	sized := func(n, size int) []Command {
		return slices.Repeat([]Command{{Payload: value.String(strings.Repeat("a", size-2))}}, n)
	}
	spelled := "[" + strings.Repeat("9e99,9e9,", 300) + "9]"
	for i, c := range []struct {
		packet []byte
		want   string
	}{
		{nil, "empty"},
		{make([]byte, MaxPacket+1), "bytes in a packet"},
		{[]byte{99}, "no kind"},
		{encode(Ping{1 << 20})[:2], "cut short"},
		{encode(Want{-1}), "0 or more"},
		{encode(Input{Tick: 1 << 53}), "within"},
		{[]byte{byte(kindBye), 1, 0xff}, "UTF-8"},
		{encode(Input{Commands: []Command{{Type: "\xff"}}}), "UTF-8"},
		{offer(`[1,]`), "not JSON"},
		{offer("\"\xff\""), "not JSON"},
		{offer(`1e999`), "packet"},
		{offer(strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1)), "nested"},
		{offer(`"` + strings.Repeat("a", MaxDocument) + `"`), "bytes of JSON"},
		{encode(Input{Commands: sized(1, MaxCommand+1)}), "the limit is 4096"},
		{append(appendCount([]byte{byte(kindInput), 0, 1, 0, 0, 0}, len(spelled)), spelled...), "bytes in a command"},
		{encode(Input{Commands: sized(MaxCommands+1, 2)}), "65 commands of one seat"},
		{encode(Input{Commands: sized(4, MaxCommand)}), "bytes of commands of one seat"},
		{encode(part(sized(3, MaxCommand)), Frame{Commands: sized(1, 200)}), "bytes of commands of one seat"},
		{encode(slices.Repeat([]Message{Input{Commands: sized(20, 500)}}, 7)...), "in one packet"},
		{encode(part(sized(1, 2)), Ping{}), "interrupts"},
		{[]byte{byte(kindInput), 0, 1, 0, 1}, "shape's number"},
		{[]byte{byte(kindInput), 0, 1, 1, 0, 0, 1, '1'}, "names a seat"},
		{[]byte{byte(kindInput), 0, 1, 0, 0, 0, 1, '0', 0xcf}, "no digit"},
		{encode(Checks{Sums: make([]uint64, MaxChecks+1)}), "checksums"},
		{encode(State{Data: make([]byte, MaxPiece+1)}), "piece"},
		{encode(State{Purpose: Start + 1}), "purpose"},
	} {
		var d Decoder
		if _, err := d.Decode(c.packet); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("case %d: got %v, want %q", i, err, c.want)
		}
		if _, err := d.Decode(encode(Ping{})); err == nil {
			t.Errorf("case %d: the decoder went on", i)
		}
	}
}

// FuzzDecode checks that whatever a room accepts, it can pass on unchanged.
func FuzzDecode(f *testing.F) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 30 {
		var e Encoder
		f.Add(e.Append(e.Append(nil, randomMessage(r)), randomMessage(r)), e.Append(nil, randomMessage(r)))
	}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var d Decoder
		a, _ := d.Decode(first)
		b, _ := d.Decode(second)
		carry(t, slices.DeleteFunc(append(a, b...), func(m Message) bool {
			hello, ok := m.(Hello)
			return ok && hello.Version != Version && hello.Version != Version2
		}))
	})
}

func TestProtocolGuideShowsTheRealBytes(t *testing.T) {
	guide, err := os.ReadFile("../../../docs/reference/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	_, shown, _ := strings.Cut(string(guide), "```hex")
	shown, _, _ = strings.Cut(shown, "```")
	packet := encode(
		Input{2, []Command{{Type: "move", Payload: value.MustParse(`{"x":-0.71}`)}}},
		Input{3, []Command{{Seq: 1, Type: "move", Payload: value.MustParse(`{"x":5}`)}}},
	)
	if want := fmt.Sprintf("%x", packet); strings.Join(strings.Fields(shown), "") != want {
		t.Errorf("the guide shows %s, want %s", shown, want)
	}
	for _, m := range []Message{Hello{}, Offer{}, Ready{}, Welcome{}, Input{}, Frame{}, Checks{}, Standing{}, Want{}, State{}, Ping{}, Pong{}, Bye{}, Seated{}} {
		if row := fmt.Sprintf("| %d | `%s` |", m.kind(), reflect.TypeOf(m).Name()); !strings.Contains(string(guide), row) {
			t.Errorf("the guide has no row %s", row)
		}
	}
}
