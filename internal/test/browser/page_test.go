package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"
)

func TestAPageKeepsItsPromises(t *testing.T) {
	game, browser := probe(t), Start(t)
	run := func(name string, test func(t *testing.T, b *Browser, site string)) {
		t.Run(name, func(t *testing.T) { test(t, browser.in(t), Serve(t, game)) })
	}
	run("flags come from the address", func(_ *testing.T, b *Browser, site string) {
		tab := b.Open(site + "?headless&ticks=1&host=ws://127.0.0.1:1/a&join=b%20c&utm_source=x#secret=p+q%26r")
		tab.sees(`flags ["--headless" "--ticks=1" "--host=ws://127.0.0.1:1/a" "--join=b c" "--secret=p+q&r"]`)
	})
	run("a game that has ended offers to start again", func(t *testing.T, b *Browser, site string) {
		const offers = `[...document.querySelectorAll("#again button")].map((button) => button.textContent).join()`
		tab := b.open(site + small + "&join=a#secret=b")
		tab.Key("KeyX", true)
		tab.Await(offers + ` === "Join again,Play without joining"`)
		tab.Do(`setTimeout(() => document.querySelector("#again :last-child").click())`)
		tab.sees(`flags ["--quality=lowest" "--size=64x48"]`)
		tab.Go(site + "?headless&ticks=1#secret=wrong")
		tab.Report()
		if got := Eval[string](tab, offers); got != "" {
			t.Errorf("%q covers the last frame that was asked for", got)
		}
		tab.Do(`setTimeout(() => { location.hash = "secret=right" })`)
		tab.sees(`flags ["--headless" "--ticks=1" "--secret=right"]`)
	})
	run("only a match ticks while hidden", func(t *testing.T, b *Browser, site string) {
		tab := b.open(site + small)
		tab.Press("KeyM")
		tab.Hide(true)
		tab.await("three hidden half-seconds", func() bool { return strings.Count(tab.Console(), "ticking unseen") >= 3 })
	})
	run("a match whose picture is late keeps its menus in place", func(_ *testing.T, b *Browser, site string) {
		tab := b.open(site + small)
		tab.Press("KeyM")
		tab.Do("window.requestAnimationFrame = () => {}")
		tab.sees("ticking unseen, with a width of 64")
	})
	run("a full store loses nothing older", func(t *testing.T, b *Browser, site string) {
		// Chromium remembers the quota from a site's first write. This one has no room for the program, nor for a large save.
		tab := b.Open("about:blank")
		origin, _, _ := strings.Cut(site, "/games")
		Call(tab, storage.OverrideQuotaForOrigin, storage.OverrideQuotaForOriginParams{Origin: origin, QuotaSize: new(500e3)})
		tab.Go(site + small)
		tab.AwaitFrames(2)
		tab.Press("KeyS")
		tab.sees("loaded 0 <nil>", "saved 1 <nil>")
		tab.Press("KeyB KeyS")
		tab.AwaitLog("saved 2")
		contains(t, tab.Console(), "No space left")
		contains(t, tab.notices(), "storage is full")
		b.open(site + small).sees("loaded 1 <nil>")
	})
	run("sound starts at a key, and goes on through a slow frame", func(t *testing.T, b *Browser, site string) {
		tab := b.open(site + small)
		tab.Await("takt.audio")
		tab.Press("KeyK")
		tab.sees("the sound has ended")
		tab.Press("KeyH")
		tab.Do(`window.ear = new AnalyserNode(takt.audio.context, { fftSize: 32768 });
			takt.audio.output.connect(ear);
			window.heard = () => {
				const samples = new Float32Array(ear.fftSize);
				ear.getFloatTimeDomainData(samples);
				return samples.filter((sample) => Math.abs(sample) > 0.001).length / samples.length;
			}`)
		tab.Await("heard() > 0")
		// The page is held for longer than the ear remembers. A loaded machine may starve the mixer itself, so this tries again.
		tab.Await(`(() => {
			for (const end = ear.context.currentTime + 1; ear.context.currentTime < end;);
			return heard() > 0.9;
		})()`)
		if text := tab.notices(); text != "" {
			t.Error(text)
		}
	})
	run("the picture comes back after a lost context", func(t *testing.T, b *Browser, site string) {
		tab := b.open(site + "?quality=high&size=64x48&check-gl")
		before := tab.picture()
		tab.Do(`window.loser = takt.canvas.getContext("webgl2").getExtension("WEBGL_lose_context"); loser.loseContext()`)
		tab.AwaitFrames(3)
		contains(t, tab.notices(), "reset the graphics")
		tab.Do("loser.restoreContext()")
		tab.Await(`!document.getElementById("notices").textContent`)
		tab.AwaitFrames(3)
		if mean, _ := compare(t, before, tab.picture()); mean != 0 {
			t.Errorf("the pictures differ by %v", mean)
		}
	})
	run("a steady frame makes no garbage", func(t *testing.T, b *Browser, site string) {
		if report := b.Open(site + small + "&quiet&frames=120").Report(); report.AllocsPerFrame != 0 || report.DrawCalls == 0 {
			t.Errorf("%v allocations a frame, and %d draw calls", report.AllocsPerFrame, report.DrawCalls)
		}
	})
	run("failures are readable, and stay text", func(t *testing.T, b *Browser, site string) {
		const markup = `<img src=x onerror="window.injected=1">`
		tab := b.open(site + small)
		tab.Key("KeyP", true)
		contains(t, tab.AwaitFailure(), markup)
		if title := Eval[string](tab, "document.title"); title != markup || Eval[bool](tab, "document.images.length > 0") {
			t.Errorf("the title is %q, or markup became a picture", title)
		}
		tab.Go(site + "?<b>x")
		contains(t, tab.AwaitFailure(), "<b>x")

		Call(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: "HTMLCanvasElement.prototype.getContext = () => null"})
		tab.Go(site)
		contains(t, tab.AwaitFailure(), "no WebGL 2")
	})
	run("it plays in another site's frame", func(t *testing.T, b *Browser, site string) {
		host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `<!doctype html><body style="margin: 0"><iframe style="border: 0" src="%s"></iframe>`, site+small)
		}))
		defer host.Close()
		tab := b.Open(host.URL)
		tab.AwaitLog("screen 64x48")
		tab.await("a key", func() bool {
			for _, event := range clickAt(20, 20) {
				Call(tab, input.DispatchMouseEvent, event)
			}
			tab.Key("KeyQ", true)
			return strings.Contains(tab.Console(), "KeyQ 1")
		})
	})
	t.Run("files are fetched when needed, and once", func(t *testing.T) {
		var refused atomic.Value
		var levels, programs atomic.Int32
		refused.Store(".bin")
		site := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case strings.HasSuffix(r.URL.Path, refused.Load().(string)):
				http.NotFound(w, r)
				return
			case strings.HasSuffix(r.URL.Path, ".txt"):
				levels.Add(1)
			case strings.HasSuffix(r.URL.Path, ".bin"):
				programs.Add(1)
			}
			game.ServeHTTP(w, r)
		}))
		tab := browser.in(t).Open(site + small)
		contains(t, tab.AwaitFailure(), "Cannot load the game: the server answered 404")

		refused.Store(".txt")
		tab.Go(site + small)
		tab.AwaitFrames(2)
		tab.Press("KeyL")
		tab.AwaitLog(`level ""`)
		contains(t, tab.notices(), "Cannot load levels/two.txt")

		refused.Store("nothing")
		tab.Go(site + small)
		tab.AwaitFrames(2)
		if levels.Load() != 0 {
			t.Error("the level was fetched before it was opened")
		}
		tab.Press("KeyL KeyL")
		tab.await("two levels", func() bool { return strings.Count(tab.Console(), `level "second" <nil>`) == 2 })
		if levels.Load() != 1 || programs.Load() != 1 {
			t.Errorf("the level was fetched %d times, and the program %d", levels.Load(), programs.Load())
		}
		if Eval[bool](tab, `performance.getEntriesByType("resource").some((entry) => !entry.name.startsWith(origin))`) {
			t.Error("the page loads from another site")
		}
	})
}
