package client

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"syscall/js"

	"github.com/molen-sim/molen/lockstep/internal/wire"
)

const (
	// A browser cannot be told to stop reading, so past these the connection ends.
	maxUnread      = 2048
	maxUnsentBytes = 64 << 20
)

// A socket is one connection, by the browser's WebSocket. coder/websocket would
// link net/http and crypto/tls.
type socket struct {
	inbox
	ws       js.Value
	handlers map[string]js.Func // nil once it has ended
}

func openSocket(ctx context.Context, address, credential string) (*socket, error) {
	ws, err := newWebSocket(address, credential)
	if err != nil {
		return nil, err
	}
	ws.Set("binaryType", "arraybuffer")
	s := &socket{newInbox(maxUnread), ws, map[string]js.Func{}}
	opened := make(chan bool, 2)
	s.on("onopen", func(js.Value) { opened <- true })
	s.on("onmessage", s.receive)
	s.on("onclose", func(event js.Value) {
		s.stop(closeError(event.Get("code").Int(), event.Get("reason").String()))
		opened <- false
	})
	select {
	case ok := <-opened:
		if !ok {
			return nil, errors.New("the browser does not say why; see its console")
		}
		return s, nil
	case <-ctx.Done():
		s.abort()
		return nil, ctx.Err()
	}
}

// newWebSocket offers the credential as a subprotocol, since a page cannot set headers.
func newWebSocket(address, credential string) (ws js.Value, err error) {
	defer func() {
		if thrown := recover(); thrown != nil { // as for ws:// from an https:// page
			err = fmt.Errorf("cannot open a WebSocket: %v", thrown)
		}
	}()
	protocols := []any{subprotocol}
	if credential != "" {
		protocols = append(protocols, "molen.credential."+base64.RawURLEncoding.EncodeToString([]byte(credential)))
	}
	return js.Global().Get("WebSocket").New(address, protocols), nil
}

func (s *socket) on(name string, handle func(event js.Value)) {
	s.handlers[name] = js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	s.ws.Set(name, s.handlers[name])
}

func (s *socket) receive(event js.Value) {
	data := event.Get("data")
	if data.Type() != js.TypeObject || data.Get("byteLength").Int() > wire.MaxPacket {
		s.stop(errors.New("it sent text or an oversized packet, which no relay does"))
		return
	}
	packet := make([]byte, data.Get("byteLength").Int())
	js.CopyBytesToGo(packet, js.Global().Get("Uint8Array").New(data))
	select {
	case s.in <- packet:
		s.wake()
	default:
		s.stop(errBacklog)
	}
}

func (s *socket) send(packet []byte) {
	switch {
	case !s.ws.Get("readyState").Equal(s.ws.Get("OPEN")):
	case s.ws.Get("bufferedAmount").Int() > maxUnsentBytes:
		s.stop(errBacklog)
	default:
		data := js.Global().Get("Uint8Array").New(len(packet))
		js.CopyBytesToJS(data, packet)
		s.ws.Call("send", data)
	}
}

func (s *socket) stop(err error) {
	if s.handlers == nil {
		return
	}
	for name, handler := range s.handlers {
		s.ws.Set(name, js.Null())
		handler.Release()
	}
	s.handlers = nil
	s.ws.Call("close", closeNormal)
	s.end(err)
}

// close need not wait: the browser sends what is queued first.
func (s *socket) close() { s.stop(ErrClosed) }
func (s *socket) abort() { s.stop(ErrClosed) }
