package compat

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/value"
)

// matchNames say how each match goes. The frozen packets of every release answer
// to what this file's players do, so give new behaviour a new name.
var matchNames = []string{"healed", "disputed", "faulted"}

const beat = 20 * time.Millisecond

// A packet is one as it was sent. It arrives a beat later.
type packet struct {
	At     time.Duration
	Peer   string
	ToRoom bool
	Data   []byte
}

type match struct {
	name  string
	now   time.Duration
	room  *lockstep.Room
	peers []*peer

	sent      []packet
	outcome   map[string]string
	recording bytes.Buffer
	reports   map[string][]byte
}

type peer struct {
	name    string
	arrives time.Duration
	session *lockstep.Session
	member  *lockstep.Member
	strayed bool
	err     error
}

// playMatch plays with today's room and sessions. Given frozen packets, both
// sides hear those, and what they say themselves is only noted.
func playMatch(name string, frozen []packet) *match {
	m := &match{name: name, outcome: map[string]string{}, reports: map[string][]byte{}}
	m.room = lockstep.NewRoom(lockstep.RoomOptions{
		Nonce:  "frozen",
		Record: func() (io.Writer, error) { return &m.recording, nil },
	})
	m.add("p1", 0)
	m.add("p2", 0)
	if name == "healed" {
		m.add("spectator", time.Second)
	}
	for ; m.now < 3*time.Second; m.now += beat {
		if frozen != nil {
			m.deliver(frozen)
		} else {
			m.deliver(m.sent)
		}
		m.room.Advance(m.now)
		for _, p := range m.peers {
			m.advance(p)
		}
		if m.now == 2500*time.Millisecond {
			m.outcome["room"] = fmt.Sprintf("%d ticks, disputed: %v", m.room.Status().Tick, m.room.Status().Disputed)
			must.Do(m.room.Close("closing time"))
		}
	}
	for _, p := range m.peers {
		m.outcome[p.name] = p.outcome()
	}
	return m
}

func (m *match) add(name string, arrives time.Duration) {
	p := &peer{name: name, arrives: arrives}
	options := lockstep.Options{
		Build: loadScene("camp/scene.json").Build, End: 40,
		Terms:     lockstep.Terms{Match: kernel.Match{Seed: value.Int(7), Seats: lockstep.Seats(2)}, Delay: 2},
		Spectator: name == "spectator", Authority: name == "p1" && m.name == "healed",
		OnReport: func(r lockstep.Report) { m.reports[name] = r.File },
	}
	if !options.Spectator {
		options.Seat = name
		options.OnInput = func(tick int64) { m.input(p, tick) }
	}
	p.session = must.Get(lockstep.NewSession(options))
	m.peers = append(m.peers, p)
}

func (m *match) input(p *peer, tick int64) {
	feed := func(logs float64) {
		must.Get(p.session.Submit("feed", value.Object(value.M("logs", value.Number(logs)))))
	}
	switch {
	case tick == 5:
		feed(2)
	case tick == 8: // in a shape that is remembered
		feed(-0.5)
	case tick == 10 && m.name == "healed": // too much for one frame
		for range 3 {
			must.Get(p.session.Submit("tell", value.String(strings.Repeat("once ", 780))))
		}
	case tick == 12 && m.name == "faulted":
		must.Get(p.session.Submit("trip", value.Null()))
	}
}

func (m *match) deliver(packets []packet) {
	for _, arriving := range packets {
		for _, p := range m.peers {
			switch {
			case arriving.At != m.now-beat || arriving.Peer != p.name:
			case arriving.ToRoom:
				p.member.Receive(m.now, arriving.Data)
			default:
				p.err = cmp.Or(p.err, p.session.Receive(m.now, arriving.Data))
			}
		}
	}
}

func (m *match) advance(p *peer) {
	if m.now == p.arrives {
		note := func(toRoom bool) func([]byte) {
			return func(data []byte) { m.sent = append(m.sent, packet{m.now, p.name, toRoom, data}) }
		}
		p.member = m.room.Connect(m.now, lockstep.Grant{Authority: true}, note(false), func() {})
		p.session.Connect(note(true))
	}
	p.err = cmp.Or(p.err, p.session.Advance(m.now))
	if w := p.session.World(); p.name == "p2" && !p.strayed && w != nil && w.Tick() >= 20 {
		p.strayed = true
		must.Do(w.Patch(w.ID("fire"), "health", value.M("hp", value.Int(1000))))
	}
	if p.name == "spectator" && m.now == 2*time.Second {
		p.session.Leave()
	}
}

func (p *peer) outcome() string {
	w := p.session.World()
	if w == nil {
		return fmt.Sprint("no world: ", p.err)
	}
	end := "left"
	if dismissed, ok := errors.AsType[*lockstep.Dismissed](p.err); ok {
		end = "dismissed: " + dismissed.Reason
	} else if _, ok := errors.AsType[*kernel.Fault](p.err); ok {
		end = "faulted"
	}
	return fmt.Sprintf("tick %d, fire %v, heals %d, disputed: %v, %s, %s",
		w.Tick(), w.Get(w.ID("fire"), "health"), p.session.Stats().Heals, p.session.Disputed(), end, w.Hash())
}
