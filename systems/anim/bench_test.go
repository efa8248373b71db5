package anim_test

import (
	"os"
	"testing"

	"github.com/takt3d/takt/internal/test/testenv"
	"github.com/takt3d/takt/systems"
)

const crowd = 1000

// knights returns a crowd that runs at scattered phases, close to the camera, so that all are posed in every frame.
func knights(b *testing.B, spawn func(s *studio, speed float64)) *studio {
	data, err := os.ReadFile(testenv.Shared(b, "gltf", "game", "kaykit-adventurers", "Knight.glb"))
	if err != nil {
		b.Fatal(err)
	}
	s := newStudio(b)
	s.files[model].Data = data
	s.SpawnVisual(systems.At(0, 1, 5), systems.Camera{})
	for i := range crowd {
		spawn(s, 1+float64(i)/crowd)
	}
	s.run(100)
	return s
}

func perKnight(b *testing.B, work func()) {
	for b.Loop() {
		work()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/crowd, "ns/knight")
}

func BenchmarkTickWithFourBones(b *testing.B) {
	s := knights(b, func(s *studio, speed float64) {
		running := playing("Running_A")
		running.Speed = speed
		e := s.Spawn(systems.At(0, 0, 0), running)
		for _, node := range []string{"handslot.l", "handslot.r", "head", "foot.l"} {
			s.bone(e, node)
		}
	})
	perKnight(b, func() { s.schedule.RunTick(s.World) })
}

func BenchmarkFrame(b *testing.B) {
	s := knights(b, func(s *studio, speed float64) {
		s.figure(systems.Animator{Animation: systems.Animation{Clip: "Running_A", Speed: speed}})
	})
	for name, drawn := range map[string]bool{"animation": false, "with extract": true} {
		b.Run(name, func(b *testing.B) {
			perKnight(b, func() {
				systems.DrawList(s.World).Reset()
				s.schedule.RunTick(s.World)
				s.schedule.RunFrame(s.World, 1.0/60, 1, func() bool { return drawn })
			})
		})
	}
}
