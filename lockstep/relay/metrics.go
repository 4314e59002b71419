package relay

import (
	"net/http"
	"regexp"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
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
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: prefix + name, Help: help}, labels)
	}
	return &metrics{
		handler:     promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}),
		rooms:       gauge("rooms", "Rooms that are open, or finishing a recording."),
		connections: gauge("connections", "Clients that are connected."),
		received:    counters("received_bytes_total", "Bytes of packets from clients.").WithLabelValues(),
		sent:        counters("sent_bytes_total", "Bytes of packets to clients.").WithLabelValues(),
		events:      counters("room_events_total", "What happened in rooms.", "kind"),
		refusals:    counters("refusals_total", "Connections that the relay refused or ended.", "cause"),
		recordings:  counters("recordings_total", "Recordings that have ended.", "result"),
		handling: with.NewHistogram(prometheus.HistogramOpts{
			Name: prefix + "packet_seconds", Help: "Time from reading a packet to having queued all that it causes.",
			Buckets: prometheus.ExponentialBuckets(16e-6, 4, 8),
		}),
	}
}
