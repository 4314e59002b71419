package lockstep

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/molen-sim/molen/lockstep/internal/wire"
)

const (
	linkVersion  = 1
	maxDatagram  = 1200
	maxSegment   = maxDatagram - (1 + 3*binary.MaxVarintLen64)
	linkWindow   = 64 // segments in flight: the bits of an acknowledgement
	maxLinkQueue = 32 << 20

	firstRoundTrip       = 100 * time.Millisecond
	minResend, maxResend = 20 * time.Millisecond, time.Second
)

// A Link carries packets reliably and in order over a transport that may lose,
// repeat and reorder datagrams of up to 1,200 bytes. Each end of a connection
// has one, and a new connection needs new ones. The transport must keep
// connections apart, and drop what is corrupt or forged.
type Link struct {
	transmit func(datagram []byte)
	now      time.Duration
	err      error

	queue     []byte    // packets, each after its length, that are in no segment yet
	inFlight  []segment // from the oldest that is not acknowledged
	first     uint64    // the number of flight[0]
	roundTrip time.Duration

	next    uint64             // the first segment that has not arrived
	early   [linkWindow][]byte // by number, modulo the window
	partial []byte             // the start of a packet
	owesAck bool
}

type segment struct {
	data  []byte // nil once it is acknowledged
	sent  time.Duration
	tries int
}

// NewLink returns one end of a connection. Transmit may keep the datagram, and
// must not call the link.
func NewLink(transmit func(datagram []byte)) *Link {
	return &Link{transmit: transmit, roundTrip: firstRoundTrip}
}

// Send takes a copy of a packet. It refuses one of over 64 KiB, and any while
// 32 MiB are waiting; a host should then give the connection up.
func (l *Link) Send(packet []byte) error {
	switch {
	case len(packet) > wire.MaxPacket:
		return fmt.Errorf("a packet of %d bytes; the limit is %d", len(packet), wire.MaxPacket)
	case len(l.queue)+len(packet) >= maxLinkQueue:
		return fmt.Errorf("the other end is %d bytes behind; the limit is %d", len(l.queue)+len(packet), maxLinkQueue)
	}
	l.queue = append(binary.AppendUvarint(l.queue, uint64(len(packet))), packet...)
	l.sendQueued()
	return nil
}

// Advance acknowledges what has come, and sends again what seems lost. Call it
// at least once a tick.
func (l *Link) Advance(now time.Duration) {
	l.now = now
	for i, s := range l.inFlight {
		wait := min(max(l.roundTrip*3/2, minResend)<<min(s.tries/2, 6), maxResend)
		if s.data != nil && now-s.sent >= wait {
			l.sendSegment(i)
		}
	}
	if l.owesAck {
		l.transmit(l.header())
	}
}

func (l *Link) sendQueued() {
	for len(l.queue) > 0 && len(l.inFlight) < linkWindow {
		n := min(len(l.queue), maxSegment)
		l.inFlight, l.queue = append(l.inFlight, segment{data: l.queue[:n:n]}), l.queue[n:]
		l.sendSegment(len(l.inFlight) - 1)
	}
}

func (l *Link) sendSegment(i int) {
	s := &l.inFlight[i]
	s.sent = l.now
	s.tries++
	l.transmit(append(binary.AppendUvarint(l.header(), l.first+uint64(i)), s.data...))
}

func (l *Link) header() []byte {
	var arrived uint64
	for i := range uint64(linkWindow) {
		if l.early[(l.next+i)%linkWindow] != nil {
			arrived |= 1 << i
		}
	}
	l.owesAck = false
	return binary.AppendUvarint(binary.AppendUvarint([]byte{linkVersion}, l.next), arrived)
}

// Receive returns the packets that a datagram completes. An error means that
// the other end is no Link of this connection, and is final.
func (l *Link) Receive(now time.Duration, datagram []byte) (packets [][]byte, err error) {
	l.now = now
	if l.err == nil {
		l.err = l.read(datagram)
	}
	if l.err == nil {
		packets, l.err = l.packets()
	}
	return packets, l.err
}

func (l *Link) read(datagram []byte) error {
	if len(datagram) == 0 || len(datagram) > maxDatagram || datagram[0] != linkVersion {
		return fmt.Errorf("expected a datagram of version %d and at most %d bytes", linkVersion, maxDatagram)
	}
	rest := bytes.NewBuffer(datagram[1:])
	next, err1 := binary.ReadUvarint(rest)
	arrived, err2 := binary.ReadUvarint(rest)
	if cmp.Or(err1, err2) != nil || next > l.first+uint64(len(l.inFlight)) {
		return errors.New("a datagram is cut short, or acknowledges what was never sent")
	}
	if rest.Len() > 0 {
		number, err := binary.ReadUvarint(rest)
		if err != nil || rest.Len() == 0 || number >= l.next+linkWindow {
			return errors.New("a datagram is cut short, or its segment is past the window")
		}
		l.owesAck = true
		if number >= l.next {
			l.early[number%linkWindow] = bytes.Clone(rest.Bytes())
		}
	}
	for ; l.early[l.next%linkWindow] != nil; l.next++ {
		l.partial = append(l.partial, l.early[l.next%linkWindow]...)
		l.early[l.next%linkWindow] = nil
	}
	l.acknowledge(next, arrived)
	return nil
}

func (l *Link) acknowledge(next, arrived uint64) {
	for i := range l.inFlight {
		s, number := &l.inFlight[i], l.first+uint64(i)
		if s.data == nil || number >= next && arrived>>(number-next)&1 == 0 {
			continue
		}
		if s.tries == 1 {
			l.roundTrip += (min(l.now-s.sent, maxResend) - l.roundTrip) / 8
		} else {
			// Which try arrived is not known. Perhaps the path is slower than thought.
			l.roundTrip = min(l.roundTrip+max(l.roundTrip/16, time.Millisecond), maxResend)
		}
		s.data = nil
	}
	if next > l.first {
		l.inFlight, l.first = slices.Delete(l.inFlight, 0, int(next-l.first)), next
		l.sendQueued()
	}
}

func (l *Link) packets() (packets [][]byte, err error) {
	for {
		size, n := binary.Uvarint(l.partial)
		if n < 0 || size > wire.MaxPacket || n == 0 && len(l.partial) >= binary.MaxVarintLen64 {
			return nil, fmt.Errorf("a packet is over the limit of %d bytes", wire.MaxPacket)
		}
		end := n + int(size)
		if n == 0 || end > len(l.partial) {
			return packets, nil
		}
		packets, l.partial = append(packets, l.partial[n:end:end]), l.partial[end:]
	}
}
