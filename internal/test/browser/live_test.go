package browser

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/test/testenv"
	"github.com/takt3d/takt/systems"
)

func TestTheLivePageFollowsAServerAndNamesStayText(t *testing.T) {
	const markup = `<img src=x onerror="window.injected=1">`
	browser, app, printed := Start(t), takt.New(takt.Title(markup)), new(testenv.Output)
	loop.Of(app).Stderr, loop.Of(app).Realtime = printed, true
	app.Setup(func(w *ecs.World) {
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(9, 1, 9))
		w.Spawn(systems.At(0, 0.5, 0), systems.Box(1, 1, 1), systems.Dynamic(), ecs.Name("<b>crate"))
		ecs.Resource[systems.PhysicsSettings](w).Sleep = false
	})
	app.FixedUpdate(func(*ecs.World) { time.Sleep(time.Millisecond) }, ecs.Named(markup)) // the page lists the slowest
	app.Update(func(*ecs.World) {
		if t.Context().Err() != nil {
			app.Quit()
		}
	})
	ended := make(chan error)
	go func() { ended <- app.Run("--headless", "--live", "0") }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})

	tab := browser.Open(printed.Await(t, regexp.MustCompile(`http://127\.0\.0\.1:\d+/`)))
	text := func() string { return Eval[string](tab, "document.body.innerText") }
	tab.await("the system's name", func() bool { return strings.Contains(text(), "fixedUpdate "+markup) })
	first := text()
	tab.await("a later frame", func() bool { return text() != first })
	tab.Do(`document.getElementById("measure").click()`)
	tab.await("the crate's contacts", func() bool { return strings.Contains(text(), "<b>crate") })
	keep(t, "live", tab.Screenshot())
	if Eval[bool](tab, "document.images.length > 0 || !!window.injected") {
		t.Error("a name became markup")
	}
}
