package netplay_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/netplay"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/takttest"
)

var stomp = input.NewAction("capture.stomp", input.KeySpace)

type stomps struct{ Sum uint64 }

// stompingGame has ticks that take at least so long.
func stompingGame(least *time.Duration) *takt.App {
	app := takt.New()
	app.Use(netplay.Plugin(netplay.Rollback))
	app.Setup(func(w *ecs.World) { ecs.SetResource(w, stomps{}) })
	app.FixedUpdate(func(w *ecs.World) {
		time.Sleep(*least)
		for player := range input.Players(w) {
			if stomp.Of(player).Down(w) {
				ecs.Resource[stomps](w).Sum += w.Tick() << player
			}
		}
	})
	return app
}

func TestACaptureAmongRollbacksIsReproduced(t *testing.T) {
	var none, least time.Duration
	dir, app := t.TempDir(), stompingGame(&least)
	loop.Of(app).Stderr = t.Output()
	host, guest := takttest.Start(t, stompingGame(&none)), takttest.Start(t, app, "--capture", dir, "--budget", "1h")
	hosting, joining := netplay.SessionOf(host.World), netplay.SessionOf(guest.World)
	if err := hosting.Host(netplay.HostOptions{Address: "127.0.0.1:0"}); err != nil {
		t.Fatal(err)
	}
	if err := joining.Join(netplay.JoinOptions{Address: hosting.Address(), Secret: hosting.Secret()}); err != nil {
		t.Fatal(err)
	}
	var longest time.Duration
	for frame, deadline := 0, time.Now().Add(time.Minute); joining.Stats().Rollbacks < 60 || guest.World.Tick() < 400; frame++ {
		hosting.SetReady(true)
		joining.SetReady(true)
		host.Input.Hold(stomp, frame%2 == 0)
		start := time.Now()
		guest.Ticks(4) // so that it runs ahead, and guesses wrongly
		longest = max(longest, time.Since(start))
		host.Ticks(4)
		time.Sleep(2 * time.Millisecond)
		if time.Now().After(deadline) {
			t.Fatalf("gave up at %+v", joining.Stats())
		}
	}
	// The capture ends on the slowest tick kept, so make that a late one, whatever stalls a busy machine has caused.
	least = longest + time.Millisecond
	for tick := guest.World.Tick(); guest.World.Tick() == tick; host.Ticks(1) {
		guest.Ticks(1)
	}
	loop.Of(app).Tools.WantsCapture = true
	guest.Ticks(1) // still slowly, since a rollback may run that tick again
	least = 0

	captures, _ := filepath.Glob(filepath.Join(dir, "*.takt"))
	if len(captures) != 1 {
		t.Fatalf("it wrote %v", captures)
	}
	if recording, err := replay.Open(captures[0]); err != nil || recording.Len() < 60 {
		t.Errorf("the rollbacks cut it short: %v", err)
	}
	// Each tick on the way, and each repeat, is checked against its hash.
	again := stompingGame(&none)
	if err := again.Run("--headless", "--reproduce", captures[0], "--ticks", "3"); err != nil || ecs.Resource[stomps](again.World()).Sum == 0 {
		t.Errorf("%v", err)
	}
}
