package lockstep_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/molen-sim/molen/lockstep"
)

func ExampleLink() {
	var there [][]byte // stands for a UDP socket
	a := lockstep.NewLink(func(datagram []byte) { there = append(there, datagram) })
	b := lockstep.NewLink(func([]byte) {})
	_ = a.Send([]byte("one"))
	_ = a.Send([]byte("two"))
	a.Advance(time.Second) // nothing was acknowledged, so both go again

	for _, datagram := range there[1:] { // the first is lost
		packets, _ := b.Receive(time.Second, datagram)
		fmt.Printf("%s\n", packets)
	}
	// Output:
	// []
	// [one two]
	// []
}

// A linkEnd is a link, with what it has sent and what is on its way to it.
type linkEnd struct {
	*lockstep.Link
	sent, got [][]byte
	arriving  map[int][][]byte // by step
	datagrams int
}

const linkStep = 10 * time.Millisecond

// runLinks sends 300 packets each way, and goes on until all is quiet.
func runLinks(t *testing.T, seed uint64, loss, delay, jitter int, size func(*rand.Rand) int) (ends [2]linkEnd) {
	r, step := rand.New(rand.NewPCG(seed, 0)), 0
	for i := range ends {
		ends[i].arriving = map[int][][]byte{}
		ends[i].Link = lockstep.NewLink(func(datagram []byte) {
			ends[i].datagrams++
			if len(datagram) > 1200 {
				t.Fatalf("seed %d: a datagram of %d bytes", seed, len(datagram))
			}
			for copies := 0; copies < 3 && r.IntN(100) >= loss && (copies == 0 || jitter > 0 && r.IntN(4) == 0); copies++ {
				at := step + 1 + delay + r.IntN(jitter+1)
				ends[1-i].arriving[at] = append(ends[1-i].arriving[at], datagram)
			}
		})
	}
	for ; step < 20_000; step++ {
		for i := range ends {
			e, now := &ends[i], time.Duration(step)*linkStep
			for _, datagram := range e.arriving[step] {
				packets, err := e.Receive(now, datagram)
				e.got = append(e.got, packets...)
				if err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
			}
			e.Advance(now)
			if step%3 == 0 && len(e.sent) < 300 {
				packet := bytes.Repeat([]byte{byte(step), byte(step >> 8)}, size(r))
				e.sent = append(e.sent, packet)
				if e.Send(packet) != nil {
					t.Fatalf("seed %d: a packet was refused", seed)
				}
			}
		}
	}
	for i, e := range ends {
		e.Advance(time.Hour)
		if !slices.EqualFunc(e.sent, ends[1-i].got, bytes.Equal) || ends[i].datagrams > e.datagrams {
			t.Errorf("seed %d: %d packets of %d arrived, or not intact, or not all were acknowledged", seed, len(ends[1-i].got), len(e.sent))
		}
	}
	return ends
}

func TestLinkDeliversEverythingInOrder(t *testing.T) {
	for seed := range 12 {
		runLinks(t, uint64(seed), seed%4*15, seed, seed%3*10, func(r *rand.Rand) int {
			return []int{0, 32 << 10, 600, 600, 20, 20, 20, 20}[r.IntN(2+r.IntN(7))] >> r.IntN(5)
		})
	}
}

func TestLinkLearnsASlowPath(t *testing.T) {
	ends := runLinks(t, 1, 0, 25, 0, func(*rand.Rand) int { return 20 })
	if sent := ends[0].datagrams; sent > 700 { // 300 packets, and an acknowledgement for each of the other's
		t.Errorf("300 packets each way took %d datagrams, with none lost", sent)
	}
}

func TestLinkRefusals(t *testing.T) {
	for _, datagram := range [][]byte{
		nil, {2, 0, 0}, {1, 0}, {1, 1, 0}, {1, 0, 0, 0}, {1, 0, 0, 64, 0}, {1, 0, 0, 0, 0xff, 0xff, 0x7f},
		append([]byte{1}, make([]byte, 1200)...),
	} {
		if _, err := lockstep.NewLink(nil).Receive(0, datagram); err == nil {
			t.Errorf("% .20x was taken", datagram)
		}
	}
	l, packet, taken := lockstep.NewLink(func([]byte) {}), make([]byte, 64<<10), 0
	if l.Send(append(packet, 0)) == nil {
		t.Error("a packet over 64 KiB was taken")
	}
	for taken < 1000 && l.Send(packet) == nil {
		taken++
	}
	if taken != 512+1 { // 32 MiB that wait, and one in flight
		t.Errorf("%d packets of 64 KiB were taken with none acknowledged, want 513", taken)
	}
}
