package wire

import "slices"

// A game sends the same few commands over and over, with other numbers in them.
// So a payload travels as a shape, which is its JSON with a 0 for each run of
// digitChars, and as those runs, at four bits a character. Both ends remember
// the latest shapes.
const (
	digitChars   = "0123456789-."
	endOfRun     = 15
	maxShapes    = 64
	maxShapeSize = 512 // a longer one is not remembered

	seatMask   = MaxSeats - 1
	seqFollows = MaxSeats
)

type shape struct{ commandType, text string }

// history is what the two ends of a direction both know.
type history struct {
	tick    int64           // of the latest Input or Frame
	nextSeq [MaxSeats]int64 // one more than each seat's latest
	shapes  []shape
	oldest  int // the slot to reuse once all are full
}

func (h *history) remember(s shape) {
	switch {
	case len(s.commandType)+len(s.text) > maxShapeSize:
	case len(h.shapes) < maxShapes:
		h.shapes = append(h.shapes, s)
	default:
		h.shapes[h.oldest] = s
		h.oldest = (h.oldest + 1) % maxShapes
	}
}

func (e *Encoder) appendCommands(b []byte, commands []Command) []byte {
	b = appendCount(b, len(commands))
	for _, c := range commands {
		seat := byte(c.Seat)
		if c.Seq == e.nextSeq[seat] {
			b = append(b, seat)
		} else {
			b = appendInts(append(b, seat|seqFollows), c.Seq)
		}
		e.nextSeq[seat] = c.Seq + 1

		e.text = c.Payload.AppendJSON(e.text[:0])
		e.split()
		b = e.appendShape(b, c.Type)
		for i := 0; i < len(e.digits); i += 2 {
			b = append(b, e.digits[i]<<4|e.digits[i+1])
		}
	}
	return b
}

// split parts e.text into e.shape and an even number of e.digits.
func (e *Encoder) split() {
	e.shape, e.digits = e.shape[:0], e.digits[:0]
	inRun := false
	for _, c := range e.text {
		digit, isDigit := digitOf(c)
		switch {
		case isDigit && inRun:
			e.digits = append(e.digits[:len(e.digits)-1], digit, endOfRun)
		case isDigit:
			e.shape, e.digits = append(e.shape, '0'), append(e.digits, digit, endOfRun)
		default:
			e.shape = append(e.shape, c)
		}
		inRun = isDigit
	}
	if len(e.digits)%2 == 1 {
		e.digits = append(e.digits, endOfRun)
	}
}

func digitOf(c byte) (digit byte, ok bool) {
	if c == '-' || c == '.' {
		return 10 + c - '-', true
	}
	return c - '0', c >= '0' && c <= '9'
}

func (e *Encoder) appendShape(b []byte, commandType string) []byte {
	slot := slices.IndexFunc(e.shapes, func(s shape) bool {
		return s.commandType == commandType && s.text == string(e.shape)
	})
	b = append(b, byte(slot+1))
	if slot < 0 {
		b = append(appendCount(b, len(commandType)), commandType...)
		b = append(appendCount(b, len(e.shape)), e.shape...)
		e.remember(shape{commandType, string(e.shape)})
	}
	return b
}

// A batch gathers the commands of one tick.
type batch struct {
	commands     []Command
	count, bytes [MaxSeats]int
}

func (d *Decoder) readCommands(into *batch, lastSeat int) {
	for n := d.count("commands", MaxSeats*MaxCommands); n > 0 && d.err == nil; n-- {
		c, size := d.readCommand()
		into.commands = append(into.commands, c)
		into.count[c.Seat]++
		into.bytes[c.Seat] += size
		d.expanded += size
		if c.Seat > lastSeat {
			d.fail("an input names a seat that its peer did not ask for")
		}
		d.limit("bytes in a command", size, MaxCommand)
		d.limit("commands of one seat in one tick", into.count[c.Seat], MaxCommands)
		d.limit("bytes of commands of one seat in one tick", into.bytes[c.Seat], MaxInputBytes)
		d.limit("bytes of commands in one packet", d.expanded, MaxPacket)
	}
}

func (d *Decoder) readCommand() (c Command, size int) {
	head := d.byteUpTo("a command's first byte", seatMask|seqFollows)
	c.Seat = int(head & seatMask)
	c.Seq = d.nextSeq[c.Seat]
	if head&seqFollows != 0 {
		c.Seq = d.integer()
	}
	d.nextSeq[c.Seat] = d.exact(c.Seq) + 1

	var s shape
	if slot := d.byteUpTo("a shape's number", byte(len(d.shapes))); slot > 0 {
		s = d.shapes[slot-1]
	} else {
		s = shape{d.text(MaxCommand), d.text(MaxCommand)}
		d.remember(s)
	}
	d.fill(s.text)
	c.Type, c.Payload = s.commandType, d.parse(d.filled)
	// A room passes the payload on in its own spelling, which may be longer: 1e20.
	return c, max(c.Size(), len(c.Type)+len(d.filled))
}

// fill puts in d.filled the shape with a run in place of each 0.
func (d *Decoder) fill(shape string) {
	d.filled = d.filled[:0]
	var pair byte
	for at, nibbles := 0, 0; at < len(shape) && d.err == nil; {
		if shape[at] != '0' {
			d.filled = append(d.filled, shape[at])
			at++
			continue
		}
		pair <<= 4
		if nibbles%2 == 0 {
			pair = d.take(1)[0]
		}
		nibbles++
		switch digit := int(pair >> 4); {
		case digit == endOfRun:
			at++
		case digit < len(digitChars):
			d.filled = append(d.filled, digitChars[digit])
			d.limit("bytes in a command", len(d.filled), MaxCommand)
		default:
			d.fail("%d stands for no digit", digit)
		}
	}
}
