package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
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

func relayCommand(s *session) *cobra.Command {
	var f relayFlags
	c := &cobra.Command{
		Use:   "relay",
		Short: "Serve multiplayer rooms over WebSockets",
		Long: "Passes commands between the players of each room until Ctrl-C, and can record their matches. It\n" +
			"never runs the game. An address that is not loopback needs a token.",
		Example: `  molen relay --record matches
  molen relay --addr :7777 --token SECRET --tls-cert cert.pem --tls-key key.pem`,
		RunE: work(func(ctx context.Context, _ []string) error { return runRelay(ctx, s, f) }),
	}
	f.Limits = relay.DefaultLimits()
	takes(c, 0, 0)
	addrFlag(c, &f.address, defaultRelayAddress)
	tokenFlag(c, &f.Token, "; a client needs it, or a ticket signed with it")
	dirFlag(c, &f.RecordDir, "record", "write a recording of each match into `DIR`")
	fileFlag(c, &f.certificate, "tls-cert", "serve wss:// with the PEM certificates in `FILE`")
	fileFlag(c, &f.key, "tls-key", "take the certificate's PEM key from `FILE`")
	c.Flags().StringArrayVar(&f.Origins, "origin", nil, "admit web pages from this `PATTERN`, such as https://*.example.com; may be repeated")
	c.Flags().BoolVar(&f.jsonLogs, "log-json", false, "log JSON Lines")
	c.Flags().DurationVar(&f.MaxWait, "max-wait", 0, "let one player hold up the others for this `DURATION` (default 500ms)")
	numberFlag(c, &f.HistoryTicks, "history-ticks", 1, "let a peer fall `N` ticks behind (default 4096)")
	numberFlag(c, &f.MaxRooms, "max-rooms", 1, "hold at most `N` rooms")
	numberFlag(c, &f.MaxConnections, "max-connections", 1, "hold at most `N` clients")
	numberFlag(c, &f.MaxMessageBytes, "max-message-bytes", 1, "dismiss a client for a message of over `N` bytes")
	numberFlag(c, &f.MaxMessageRate, "max-message-rate", 1, "dismiss a client that keeps sending over `N` messages a second")
	numberFlag(c, &f.MaxByteRate, "max-byte-rate", 1, "dismiss a client that keeps sending over `N` bytes a second")
	numberFlag(c, &f.MaxQueuedBytes, "max-queued-bytes", 1, "dismiss a client for which over `N` bytes are waiting")
	return c
}

func runRelay(ctx context.Context, s *session, f relayFlags) error {
	f.Token = token(f.Token)
	if _, set := os.LookupEnv("MOLEN_TOKEN"); set && f.Token == "" {
		return misusef("MOLEN_TOKEN is set, but empty; give it the secret, or unset it to admit anyone on this machine")
	}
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
	f.Logger.Info("shutting down")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), relayShutdownTimeout)
	defer cancel()
	return errors.Join(err, rooms.Shutdown(grace))
}

func (f relayFlags) listen() (_ net.Listener, scheme string, err error) {
	address, err := net.ResolveTCPAddr("tcp", f.address)
	if err != nil {
		return nil, "", misusef("--addr: %w", err)
	}
	if (f.certificate == "") != (f.key == "") {
		return nil, "", misusef("--tls-cert and --tls-key go together")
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
