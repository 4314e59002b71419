package relay

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"path"
	"strings"
	"time"

	"github.com/molen-sim/molen/lockstep/internal/wire"
)

// Options configure a [Server]. The zero value is a relay for this machine only,
// which records and logs nothing.
type Options struct {
	// Token admits whoever presents it to any seats of any room, also as the
	// authority, and signs tickets. Without one, only this machine is served.
	Token string
	// RecordDir is the folder, made if need be, that takes a file for each match.
	RecordDir string
	// Origins are the web pages that may connect, beside the relay's own host:
	// patterns of [path.Match] for "host" or "scheme://host", with any port spelt out.
	Origins []string
	Logger  *slog.Logger
	// MaxWait and HistoryTicks are each room's: see lockstep.RoomOptions.
	MaxWait      time.Duration
	HistoryTicks int
	Limits
}

// Limits bound what clients can cost. Any that is 0 is that of [DefaultLimits].
type Limits struct {
	MaxRooms       int
	MaxConnections int
	// MaxMessageBytes can only be lowered, and then large states cannot travel.
	MaxMessageBytes int
	// MaxMessageRate is in messages a second from one client, which may send four
	// seconds' worth at once.
	MaxMessageRate int
	// MaxByteRate is in bytes a second from one client, which may send
	// MaxQueuedBytes at once.
	MaxByteRate int
	// MaxQueuedBytes is how much may wait to be sent to one client, or to be
	// written to one recording.
	MaxQueuedBytes int
}

// DefaultLimits returns limits with space for a game of 240 ticks a second, and
// for the state and inputs that a late joiner needs.
func DefaultLimits() Limits {
	return Limits{
		MaxRooms: 1000, MaxConnections: 4000,
		MaxMessageBytes: wire.MaxPacket, MaxMessageRate: 1000, MaxByteRate: 1 << 20, MaxQueuedBytes: 32 << 20,
	}
}

const (
	burstSeconds = 4
	maxLimit     = 1<<31/burstSeconds - 1 // so that a burst fits any int
)

// complete checks the options, and fills in the defaults.
func (o *Options) complete() error {
	if o.Token != "" && strings.TrimSpace(o.Token) == "" {
		return errors.New("the token is only white space; expected a secret, or none for a relay that serves this machine")
	}
	usual := DefaultLimits()
	for _, limit := range []struct {
		name        string
		n           *int
		usual, most int
	}{
		{"rooms", &o.MaxRooms, usual.MaxRooms, maxLimit},
		{"connections", &o.MaxConnections, usual.MaxConnections, maxLimit},
		{"message bytes", &o.MaxMessageBytes, usual.MaxMessageBytes, wire.MaxPacket},
		{"message rate", &o.MaxMessageRate, usual.MaxMessageRate, maxLimit},
		{"byte rate", &o.MaxByteRate, usual.MaxByteRate, maxLimit},
		{"queued bytes", &o.MaxQueuedBytes, usual.MaxQueuedBytes, maxLimit},
	} {
		*limit.n = cmp.Or(*limit.n, limit.usual)
		if *limit.n < 1 || *limit.n > limit.most {
			return fmt.Errorf("the limit on %s is %d, and must be from 1 to %d", limit.name, *limit.n, limit.most)
		}
	}
	if o.MaxQueuedBytes < wire.MaxPacket {
		return fmt.Errorf("the limit on queued bytes is %d, and one packet can take %d", o.MaxQueuedBytes, wire.MaxPacket)
	}
	if o.MaxWait < 0 || o.HistoryTicks < 0 {
		return fmt.Errorf("the longest wait is %v and the history %d ticks, and neither can be negative", o.MaxWait, o.HistoryTicks)
	}
	for _, origin := range o.Origins {
		if _, err := path.Match(origin, ""); err != nil || origin == "" || origin[len(origin)-1] == '/' {
			return fmt.Errorf(`the origin %q is not a pattern like "https://example.com" or "*.example.com:8080"`, origin)
		}
	}
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	return nil
}
