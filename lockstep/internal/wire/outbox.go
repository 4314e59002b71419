package wire

import "bytes"

// commandOverhead bounds what a command's encoding adds to twice its size: a
// lone digit takes a byte in the shape and another after it.
const commandOverhead = 16

// An Outbox is an [Encoder] that gathers messages into packets within the
// limits. It needs only Send to be ready.
type Outbox struct {
	Send func(packet []byte) // may keep the packet

	encoder  Encoder
	packet   []byte
	expanded int // the sum of the sizes of its commands
}

// Add encodes a message, and sends any packet that it fills.
func (o *Outbox) Add(m Message) {
	size := 0
	switch m := m.(type) {
	case Input:
		for _, c := range m.Commands {
			size += c.Size()
		}
	case Frame:
		o.AddFrame(m)
		return
	}
	o.add(m, size)
}

// AddFrame is [Outbox.Add] without the allocation of a [Message].
func (o *Outbox) AddFrame(f Frame) {
	start, size := 0, 0
	for i, c := range f.Commands {
		if size+(i-start)*commandOverhead > MaxPacket/4 {
			o.add(part(f.Commands[start:i]), size)
			start, size = i, 0
		}
		size += c.Size()
	}
	f.Commands = f.Commands[start:]
	o.extend(o.encoder.appendFrame(append(o.packet, byte(kindFrame)), f), size)
}

func (o *Outbox) add(m Message, size int) { o.extend(o.encoder.Append(o.packet, m), size) }

// extend takes the packet with one more message, whose commands have that size.
func (o *Outbox) extend(packet []byte, size int) {
	before := len(o.packet)
	o.packet = packet
	if len(o.packet) > MaxPacket || o.expanded+size > MaxPacket {
		o.sendFirst(before)
	}
	o.expanded += size
}

// Flush sends what is waiting, if anything is.
func (o *Outbox) Flush() { o.sendFirst(len(o.packet)) }

func (o *Outbox) sendFirst(n int) {
	if n == 0 {
		return
	}
	packet := bytes.Clone(o.packet[:n])
	o.packet, o.expanded = append(o.packet[:0], o.packet[n:]...), 0
	o.Send(packet)
}

// AddState adds a state in as many pieces as its data takes, and at least one.
func (o *Outbox) AddState(state State) {
	data := state.Data
	for state.More = true; state.More; {
		n := min(len(data), MaxPiece)
		state.Data, data = data[:n], data[n:]
		state.More = len(data) > 0
		o.Add(state)
	}
}

// An InputBudget counts what has gone into one [Input]. The zero InputBudget is empty.
type InputBudget struct {
	count, bytes [MaxSeats]int
	total        int
	full         [MaxSeats]bool
}

// Take reports whether a command fits the limits of its seat, and with the others one
// packet. After one that does not, none of that seat does, so that they keep their order.
func (b *InputBudget) Take(c Command) bool {
	const maxTotal = MaxPacket/2 - commandOverhead
	seat := c.Seat
	if b.full[seat] {
		return false
	}
	size := c.Size()
	b.full[seat] = b.count[seat] == MaxCommands || b.bytes[seat]+size > MaxInputBytes || b.total+size+commandOverhead > maxTotal
	if b.full[seat] {
		return false
	}
	b.count[seat]++
	b.bytes[seat] += size
	b.total += size + commandOverhead
	return true
}
