package relay

import (
	"net/http"
	"regexp"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// The values of the counters' labels.
var (
	eventKinds       = []string{"joined", "left", "refused", "dropped", "started", "lagging", "desync", "healed", "disputed"}
	refusalCauses    = []string{"credential", "host", "handshake", "size", "text", "flood", "slow", "rooms", "connections", "shutdown", "panic"}
	recordingResults = []string{"written", "failed"}
)

// No label of the metrics is text from a client, so their number is fixed.
type metrics struct {
	handler                      http.Handler
	rooms, connections           prometheus.Gauge
	received, sent               prometheus.Counter
	events, refusals, recordings *prometheus.CounterVec
	handling                     prometheus.Histogram
}

func newMetrics() *metrics {
	const prefix = "molen_relay_"
	registry := prometheus.NewRegistry()
	liveHeap := collectors.WithGoCollectorRuntimeMetrics(collectors.GoRuntimeMetricsRule{Matcher: regexp.MustCompile(`^/gc/heap/live:`)})
	registry.MustRegister(collectors.NewGoCollector(liveHeap), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	gauge := func(name, help string) prometheus.Gauge {
		return with.NewGauge(prometheus.GaugeOpts{Name: prefix + name, Help: help})
	}
	counter := func(name, help string) prometheus.Counter {
		return with.NewCounter(prometheus.CounterOpts{Name: prefix + name, Help: help})
	}
	// Each value starts at 0: an alert on increase() misses the first event of an absent series.
	counters := func(name, help, label string, values []string) *prometheus.CounterVec {
		all := with.NewCounterVec(prometheus.CounterOpts{Name: prefix + name, Help: help}, []string{label})
		for _, value := range values {
			all.WithLabelValues(value)
		}
		return all
	}
	return &metrics{
		handler:     promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}),
		rooms:       gauge("rooms", "Rooms that are open, or finishing a recording."),
		connections: gauge("connections", "Clients that are connected."),
		received:    counter("received_bytes_total", "Bytes of packets from clients."),
		sent:        counter("sent_bytes_total", "Bytes of packets to clients."),
		events:      counters("room_events_total", "What happened in rooms.", "kind", eventKinds),
		refusals:    counters("refusals_total", "Connections that the relay refused or ended.", "cause", refusalCauses),
		recordings:  counters("recordings_total", "Recordings that have ended.", "result", recordingResults),
		handling: with.NewHistogram(prometheus.HistogramOpts{
			Name: prefix + "packet_seconds", Help: "Time from reading a packet to having queued all that it causes.",
			Buckets: prometheus.ExponentialBuckets(16e-6, 4, 8),
		}),
	}
}
