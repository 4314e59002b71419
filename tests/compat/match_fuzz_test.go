package compat

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/lockstep"
)

// FuzzMatch plays a frozen match to a room and its sessions, with some bytes of
// one packet replaced. Any of them may refuse it, and none may panic or hang.
func FuzzMatch(f *testing.F) {
	var matches [][]packet
	for i, name := range matchNames {
		matches = append(matches, unpack(filepath.Join(frozenFolder(version.Number), name+".packets.gz")))
		f.Add(uint8(i), []byte{byte(i), 2, 1, 1, 0xff})
	}
	f.Fuzz(func(t *testing.T, which uint8, edit []byte) {
		t.Chdir(frozenFolder(version.Number))
		i := int(which) % len(matches)
		packets := slices.Clone(matches[i])
		if len(edit) >= 4 {
			p := &packets[(int(edit[0])+int(edit[1])<<8)%len(packets)]
			from := int(edit[2]) % (len(p.Data) + 1)
			p.Data = slices.Concat(p.Data[:from], edit[4:], p.Data[min(from+int(edit[3]%8), len(p.Data)):])
		}
		for _, p := range playMatch(matchNames[i], packets).peers {
			if p.err != nil && strings.Contains(p.err.Error(), "runtime error") {
				t.Fatal(p.err)
			}
		}
	})
}

// FuzzLink takes datagrams that each follow a byte for their length.
func FuzzLink(f *testing.F) {
	var seed []byte
	note := func(d []byte) { seed = append(append(seed, byte(len(d))), d...) }
	sender, receiver := lockstep.NewLink(note), lockstep.NewLink(note)
	must.Do(sender.Send([]byte("hello")))
	must.Get(receiver.Receive(0, bytes.Clone(seed[1:])))
	receiver.Advance(0)
	must.Do(sender.Send([]byte("bye")))
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		link, delivered := lockstep.NewLink(func([]byte) {}), 0
		for _, p := range linkPackets {
			must.Do(link.Send(p))
		}
		for in, now := bytes.NewBuffer(data), time.Duration(0); in.Len() > 0; now += beat {
			packets, err := link.Receive(now, in.Next(int(must.Get(in.ReadByte()))))
			if delivered += len(slices.Concat(packets...)); delivered > len(data) {
				t.Fatalf("%d bytes came out of %d", delivered, len(data))
			}
			if err != nil {
				return
			}
			link.Advance(now)
		}
	})
}
