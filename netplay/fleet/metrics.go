package fleet

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/net/service"
	"github.com/takt3d/takt/netplay"
)

type metrics struct {
	registry                  *prometheus.Registry
	players, tick, ping, loss prometheus.Gauge
	sent                      prometheus.Counter
	frames                    prometheus.Histogram
	counted                   int64 // bytes
}

func newMetrics() *metrics {
	registry := service.NewRegistry()
	add := promauto.With(registry)
	gauge := func(name, help string) prometheus.Gauge {
		return add.NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
	}
	return &metrics{
		registry: registry,
		players:  gauge("takt_players", "Players in the match."),
		tick:     gauge("takt_tick", "The world's tick."),
		ping:     gauge("takt_ping_seconds", "The round trip to the farthest peer."),
		loss:     gauge("takt_loss_ratio", "The share of packets to the farthest peer that were lost lately."),
		sent:     add.NewCounter(prometheus.CounterOpts{Name: "takt_sent_bytes_total", Help: "Bytes sent to peers."}),
		frames: add.NewHistogram(prometheus.HistogramOpts{
			Name: "takt_frame_interval_seconds", Help: "From one frame to the next; a tick's length on a server that keeps up.",
			Buckets: []float64{0.01, 0.02, 0.035, 0.05, 0.1, 0.25, 1},
		}),
	}
}

func (m *metrics) note(l *loop.Loop, stats netplay.Stats, now, before *status) {
	m.players.Set(float64(now.players))
	m.tick.Set(float64(l.World.Tick()))
	m.ping.Set(stats.Ping.Seconds())
	m.loss.Set(stats.Loss)
	m.sent.Add(float64(max(stats.BytesSent-m.counted, 0)))
	m.counted = stats.BytesSent
	m.frames.Observe(now.at.Sub(before.at).Seconds())
}
