package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/lockstep/relay"
)

const relayShutdownTimeout = 20 * time.Second

type relayFlags struct {
	relay.Options
	address, certificate, key string
	jsonLogs                  bool
}

func (s *session) relay() *cobra.Command {
	var f relayFlags
	c := &cobra.Command{
		Use:     "relay",
		Short:   "Serve multiplayer rooms over WebSockets, and record their matches",
		Example: "  molen relay --addr 127.0.0.1:7777 --token SECRET --record matches",
		Args:    cobra.NoArgs,
		RunE:    work(func(ctx context.Context, _ []string) error { return s.runRelay(ctx, f) }),
	}
	flags, usual := c.Flags(), relay.DefaultLimits()
	flags.StringVar(&f.address, "addr", "127.0.0.1:7777", "listen on this `HOST:PORT`; port 0 takes any that is free")
	flags.StringVar(&f.Token, "token", "", "admit only who has this `SECRET`, or a ticket signed with it (default $MOLEN_TOKEN)")
	flags.Var((*fileName)(&f.RecordDir), "record", "write each match into this `FOLDER`")
	flags.Var((*fileName)(&f.certificate), "tls-cert", "serve wss:// with the certificates in this PEM `FILE`")
	flags.Var((*fileName)(&f.key), "tls-key", "the PEM `FILE` with the certificate's key")
	flags.StringArrayVar(&f.Origins, "origin", nil, "admit web pages from this `PATTERN`, such as https://*.example.com; may be repeated")
	flags.BoolVar(&f.jsonLogs, "log-json", false, "log JSON Lines")
	flags.DurationVar(&f.MaxWait, "max-wait", 0, "let one player hold up the others for this `DURATION` (default 500ms)")
	flags.IntVar(&f.HistoryTicks, "history-ticks", 0, "let a peer fall `N` ticks behind (default 4096)")
	flags.IntVar(&f.MaxRooms, "max-rooms", usual.MaxRooms, "hold at most `N` rooms")
	flags.IntVar(&f.MaxConnections, "max-connections", usual.MaxConnections, "hold at most `N` clients")
	flags.IntVar(&f.MaxMessageBytes, "max-message-bytes", usual.MaxMessageBytes, "dismiss a client for a message of over `N` bytes")
	flags.IntVar(&f.MaxMessageRate, "max-message-rate", usual.MaxMessageRate, "dismiss a client that keeps sending over `N` messages a second")
	flags.IntVar(&f.MaxByteRate, "max-byte-rate", usual.MaxByteRate, "dismiss a client that keeps sending over `N` bytes a second")
	flags.IntVar(&f.MaxQueuedBytes, "max-queued-bytes", usual.MaxQueuedBytes, "dismiss a client for which over `N` bytes are waiting")
	c.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return c
}

func (s *session) runRelay(ctx context.Context, f relayFlags) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer stop()
	f.Token = cmp.Or(f.Token, os.Getenv("MOLEN_TOKEN"))
	f.Logger = slog.New(slog.NewTextHandler(s.stderr, nil))
	if f.jsonLogs {
		f.Logger = slog.New(slog.NewJSONHandler(s.stderr, nil))
	}
	listener, scheme, err := f.listen()
	if err != nil {
		return err
	}
	defer listener.Close()
	rooms, err := relay.New(f.Options)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler: rooms, ErrorLog: slog.NewLogLogger(f.Logger.Handler(), slog.LevelWarn), MaxHeaderBytes: 64 << 10,
		// These end where a WebSocket begins.
		ReadTimeout: 10 * time.Second, WriteTimeout: 10 * time.Second, IdleTimeout: 30 * time.Second,
	}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	fmt.Fprintf(s.stdout, "listening on %s://%s\n", scheme, listener.Addr())
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	stop() // a second signal ends even a stuck shutdown
	f.Logger.Info("shutting down")
	patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), relayShutdownTimeout)
	defer cancel()
	return errors.Join(err, rooms.Shutdown(patience))
}

func (f relayFlags) listen() (_ net.Listener, scheme string, err error) {
	address, err := net.ResolveTCPAddr("tcp", f.address)
	if err != nil {
		return nil, "", misuse{fmt.Errorf("--addr: %w", err)}
	}
	if f.Token == "" && !address.IP.IsLoopback() {
		return nil, "", fmt.Errorf("%q is not a loopback address, so it needs a token: give --token, or set MOLEN_TOKEN", f.address)
	}
	var secure tls.Config
	if f.certificate != "" {
		pair, err := tls.LoadX509KeyPair(f.certificate, f.key)
		if err != nil {
			return nil, "", fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		secure.Certificates = []tls.Certificate{pair}
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, "", err
	}
	if f.certificate != "" {
		return tls.NewListener(listener, &secure), "wss", nil
	}
	return listener, "ws", nil
}
