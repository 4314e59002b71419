package compat

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/lockstep"
)

const linkFile = "link.packets.gz"

func pack(packets []packet) []byte {
	var file bytes.Buffer
	out := gzip.NewWriter(&file)
	must.Do(json.NewEncoder(out).Encode(packets))
	must.Do(out.Close())
	return file.Bytes()
}

func unpack(file string) (packets []packet) {
	must.Do(json.NewDecoder(must.Get(gzip.NewReader(bytes.NewReader(read(file))))).Decode(&packets))
	return packets
}

// departures plays frozen packets to today's room and sessions, and returns how
// their answers and their ends differ from those of the release.
func departures(name string, frozen []packet) (found []string) {
	m := playMatch(name, frozen)
	for who, want := range readJSON[map[string]string](name + ".outcome.json") {
		if m.outcome[who] != want {
			found = append(found, fmt.Sprintf("%s ends with %q, and not %q", who, m.outcome[who], want))
		}
	}
	today, then := said(m.sent), said(frozen)
	for key, want := range then {
		if got, sent := today[key]; !sent || got != want {
			found = append(found, fmt.Sprintf("%s: %.200q, and not %.200q", key, got, want))
		}
	}
	for _, key := range without(slices.Collect(maps.Keys(today)), slices.Collect(maps.Keys(then))) {
		found = append(found, key+" is new")
	}
	return found
}

func TestRoomAndSessionAnswerFrozenPackets(t *testing.T) {
	eachRelease(t, func(t *testing.T) {
		var heard []string
		for _, name := range matchNames {
			frozen := unpack(name + ".packets.gz")
			heard = slices.AppendSeq(heard, maps.Keys(said(frozen)))
			for _, departure := range departures(name, frozen) {
				t.Errorf("%s: %s", name, departure)
			}
		}
		for _, layout := range layouts {
			for from := range strings.FieldsSeq(layout.from) {
				if !strings.Contains(strings.Join(heard, "\n"), layout.name+" from "+from) {
					t.Errorf("no match has a %s from the %s", layout.name, from)
				}
			}
		}
	})
}

func TestPacketsCatchABreak(t *testing.T) {
	inACopy(t)
	for toRoom, want := range map[bool]string{true: "Frame from room", false: "p1 ends with"} {
		frozen := unpack("disputed.packets.gz")
		for i, p := range frozen {
			if p.ToRoom == toRoom {
				frozen[i].Data = bytes.Replace(p.Data, []byte("logs"), []byte("wood"), 1)
			}
		}
		if found := strings.Join(departures("disputed", frozen), "\n"); !strings.Contains(found, want) {
			t.Errorf("expected %q among:\n%s", want, found)
		}
	}
}

// linkPackets fill several datagrams.
var linkPackets = [][]byte{[]byte("hello"), bytes.Repeat([]byte("0123456789"), 300), []byte("bye")}

// linkExchange has a link's datagrams arrive last first, each answered at once.
func linkExchange() (exchange []packet) {
	var datagrams [][]byte
	sender := lockstep.NewLink(func(d []byte) { datagrams = append(datagrams, d) })
	for _, p := range linkPackets {
		must.Do(sender.Send(p))
	}
	receiver := lockstep.NewLink(func(d []byte) { exchange = append(exchange, packet{Data: d}) })
	for _, d := range slices.Backward(datagrams) {
		exchange = append(exchange, packet{ToRoom: true, Data: d})
		must.Get(receiver.Receive(0, d))
		receiver.Advance(0)
	}
	return exchange
}

func TestLinksAnswerFrozenDatagrams(t *testing.T) {
	eachRelease(t, func(t *testing.T) {
		frozen, sent := unpack(linkFile), 0
		if today := linkExchange(); !reflect.DeepEqual(today, frozen) {
			t.Errorf("today's datagrams are\n%.40v\nand not\n%.40v", today, frozen)
		}
		sender, receiver := lockstep.NewLink(func([]byte) { sent++ }), lockstep.NewLink(func([]byte) {})
		for _, p := range linkPackets {
			must.Do(sender.Send(p))
		}
		var arrived [][]byte
		for _, d := range frozen {
			if d.ToRoom {
				arrived = append(arrived, must.Get(receiver.Receive(0, d.Data))...)
			} else {
				must.Get(sender.Receive(0, d.Data))
			}
		}
		sent = 0
		if sender.Advance(time.Minute); sent > 0 || !reflect.DeepEqual(arrived, linkPackets) {
			t.Errorf("%d datagrams went again, and these packets arrived: %.20q", sent, arrived)
		}
	})
}
