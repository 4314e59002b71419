//go:build !js

package client

import (
	"errors"
	"io"
	"net/http"
)

// handshaker follows no redirect, as a browser's WebSocket follows none. The
// library would follow any number, and take the credential from wss to ws.
var handshaker = &http.Client{
	Transport:     transport{},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// A transport is the default one, but for how its upgraded connections end.
type transport struct{}

func (transport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if conn, ok := response.Body.(io.ReadWriteCloser); ok {
		response.Body = upgraded{conn}
	}
	return response, nil
}

// An upgraded connection never gives io.EOF, which the library would take for the
// end of the message that it is reading.
type upgraded struct{ io.ReadWriteCloser }

func (u upgraded) Read(p []byte) (int, error) {
	n, err := u.ReadWriteCloser.Read(p)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
