package main

import (
	"bufio"
	"encoding/binary"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strings"
)

// The first two bytes of a frame, from section 5.2 of RFC 6455.
const (
	wholeBinaryMessage = 0x82
	masked             = 0x80
	longLength         = 126 // two more bytes have it
)

// A socket is as much of a WebSocket as the crowd needs: whole binary messages of less
// than 64 KiB. The library's locks and checks would cost more than the players do.
type socket struct {
	conn           net.Conn
	in             *bufio.Reader
	received, sent []byte
}

func dial(url string) *socket {
	request, err := http.NewRequest(http.MethodGet, "http"+strings.TrimPrefix(url, "ws"), nil)
	check(err)
	request.Header = http.Header{
		"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Sec-Websocket-Version": {"13"},
		"Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="}, "Sec-Websocket-Protocol": {"molen.v1"},
	}
	conn, err := net.Dial("tcp", request.URL.Host)
	check(err)
	check(request.Write(conn))
	s := &socket{conn: conn, in: bufio.NewReaderSize(conn, 512)}
	response, err := http.ReadResponse(s.in, request)
	check(err)
	if response.StatusCode != http.StatusSwitchingProtocols {
		log.Fatal("the relay answered ", response.Status)
	}
	return s
}

// read returns the next message, which is good until the next call.
func (s *socket) read() []byte {
	head := s.take(2)
	kind, length := head[0], int(head[1])
	if length == longLength {
		length = int(binary.BigEndian.Uint16(s.take(2)))
	}
	message := s.take(length)
	if kind != wholeBinaryMessage {
		log.Fatalf("the relay sent a frame that starts with %#x: %q", kind, message)
	}
	return message
}

func (s *socket) take(n int) []byte {
	s.received = slices.Grow(s.received[:0], n)[:n]
	_, err := io.ReadFull(s.in, s.received)
	check(err)
	return s.received
}

func (s *socket) write(message []byte) {
	frame := append(s.sent[:0], wholeBinaryMessage, masked|byte(min(len(message), longLength)))
	if len(message) >= longLength {
		frame = binary.BigEndian.AppendUint16(frame, uint16(len(message)))
	}
	var mask [4]byte
	binary.BigEndian.PutUint32(mask[:], rand.Uint32())
	frame = append(frame, mask[:]...)
	for i, b := range message {
		frame = append(frame, b^mask[i%len(mask)])
	}
	s.sent = frame
	_, err := s.conn.Write(frame)
	check(err)
}
