package main

import (
	"context"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/value"
)

type stick struct {
	X float64 `json:"x"`
	Z float64 `json:"z"`
}

var moveCommand = kernel.DefineCommand[stick]("move")

func moverGame(entities int) func(kernel.Match) (*kernel.World, error) {
	return func(m kernel.Match) (*kernel.World, error) {
		return kernel.New(kernel.Config{Match: m, TickRate: relayTickRate}, kernel.Plugin{
			Name: "mover", Commands: []kernel.CommandType{moveCommand},
			Setup: func(w *kernel.World) error {
				var last kernel.ID
				for range entities {
					last = must(w.Spawn(kernel.Transforms.With(kernel.Transform{})))
				}
				_, err := moveCommand.On(w, func(_ *kernel.Tick, _ kernel.Command, s *stick) error {
					kernel.Transforms.Edit(w, last).Pos[0] += s.X + s.Z
					return nil
				})
				return err
			},
		})
	}
}

// A tally is what the players of a room have seen.
type tally struct {
	delays   []time.Duration // one for each player and tick
	up, down int             // bytes
}

// A table is a room's players, who are real sessions. With neither input delay nor
// prediction, each frame is awaited, and so confirms its tick at once.
type table struct {
	origin  time.Time
	players []*player

	mu       sync.Mutex
	lastSent []time.Duration // for each tick, when its latest input went
	seen     tally
}

// seatTable fills a room with players who each give a command once in so many ticks.
func seatTable(ctx context.Context, url string, entities, every int) *table {
	t := &table{origin: time.Now()}
	for seat := range relaySeats {
		conn, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{Subprotocols: []string{"molen.v1"}})
		p := &player{table: t, conn: must(conn, err)}
		p.session = must(lockstep.NewSession(lockstep.Options{
			Build: moverGame(entities), Terms: lockstep.Terms{Match: kernel.Match{Seats: lockstep.Seats(relaySeats)}},
			Input: func(tick int64) {
				if n := int(tick) + seat; n%every == 0 {
					must(p.session.Submit("move", value.Object(value.M("x", value.Int(n*37%255-127)), value.M("z", value.Int(n*91%255-127)))))
				}
				p.sending(tick)
			},
		}))
		t.players = append(t.players, p)
	}
	return t
}

// startTables spreads the rooms' starts over a second, and so their ticks over a tick.
func startTables(ctx context.Context, tables []*table) {
	for i, t := range tables {
		time.AfterFunc(time.Duration(i)*time.Second/time.Duration(len(tables)), func() {
			for _, p := range t.players {
				p.session.Connect(p.send)
				go p.listen(ctx)
				go p.keepTime(ctx)
			}
		})
	}
}

// tally returns what has been seen since the last call.
func (t *table) tally() (seen tally) {
	t.mu.Lock()
	defer t.mu.Unlock()
	seen, t.seen = t.seen, tally{}
	return seen
}

type player struct {
	*table
	conn *websocket.Conn

	turn    sync.Mutex // over the rest
	session *lockstep.Session
	covered int64 // the first tick with no input yet
	timed   int64 // the first tick whose delay is not tallied
	arrived time.Duration
}

func (p *player) sending(tick int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for ; p.covered <= tick; p.covered++ {
		if p.covered == int64(len(p.lastSent)) {
			p.lastSent = append(p.lastSent, 0)
		}
		p.lastSent[p.covered] = time.Since(p.origin)
	}
}

func (p *player) send(packet []byte) {
	_ = p.conn.Write(context.Background(), websocket.MessageBinary, packet) // listen meets the same error
	p.mu.Lock()
	defer p.mu.Unlock()
	p.seen.up += len(packet)
}

func (p *player) listen(ctx context.Context) {
	for {
		_, packet, err := p.conn.Read(context.Background())
		if ctx.Err() != nil {
			return
		}
		p.advance(time.Since(p.origin), must(packet, err))
	}
}

func (p *player) keepTime(ctx context.Context) {
	defer p.conn.CloseNow()
	ticker := time.NewTicker(time.Second / relayTickRate)
	defer ticker.Stop()
	for ; ctx.Err() == nil; <-ticker.C {
		p.advance(0, nil)
	}
}

// advance takes a packet, if there is one, and times the ticks that get confirmed.
func (p *player) advance(arrived time.Duration, packet []byte) {
	p.turn.Lock()
	defer p.turn.Unlock()
	now := time.Since(p.origin)
	if packet != nil {
		p.arrived = arrived
		must(0, p.session.Receive(now, packet))
	}
	must(0, p.session.Advance(now))
	p.mu.Lock()
	defer p.mu.Unlock()
	p.seen.down += len(packet)
	for ; p.timed < min(p.session.Confirmed(), int64(len(p.lastSent))); p.timed++ {
		p.seen.delays = append(p.seen.delays, max(p.arrived-p.lastSent[p.timed], 0))
	}
}
