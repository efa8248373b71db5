package relay

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/takt3d/takt/internal/net/service"
)

type metrics struct {
	registry               *prometheus.Registry
	members, allocations   prometheus.Gauge
	socketBytes, turnBytes prometheus.Counter
	dropped                prometheus.Counter
	refusals               *prometheus.CounterVec
}

func newMetrics(s *Server) *metrics {
	registry := service.NewRegistry()
	add := promauto.With(registry)
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "takt_relay_rooms", Help: "Open rooms."}, func() float64 { return float64(s.Rooms()) })
	carried := add.NewCounterVec(prometheus.CounterOpts{Name: "takt_relay_carried_bytes_total", Help: "Bytes of play passed on."}, []string{"route"})
	return &metrics{
		registry:    registry,
		members:     add.NewGauge(prometheus.GaugeOpts{Name: "takt_relay_members", Help: "Players and spectators in rooms."}),
		allocations: add.NewGauge(prometheus.GaugeOpts{Name: "takt_relay_turn_allocations", Help: "Open TURN allocations."}),
		socketBytes: carried.WithLabelValues("websocket"),
		turnBytes:   carried.WithLabelValues("turn"),
		dropped:     add.NewCounter(prometheus.CounterOpts{Name: "takt_relay_dropped_packets_total", Help: "Packets past a limit, or for nobody in the room."}),
		refusals:    add.NewCounterVec(prometheus.CounterOpts{Name: "takt_relay_refusals_total", Help: "Connections refused."}, []string{"reason"}),
	}
}
