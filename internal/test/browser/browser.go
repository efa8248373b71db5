package browser

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/takt3d/takt/internal/app/loop"
)

// patience is how long anything may take, on a loaded machine.
const patience = 3 * time.Minute

// Browser is a Chromium with a profile of its own, which reaches nothing but loopback.
type Browser struct {
	t   testing.TB
	ctx context.Context
}

// Start starts Chromium, until the test ends. Each of flags is "name" or "name=value".
func Start(t testing.TB, flags ...string) *Browser {
	t.Helper()
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath(chromium(t)), chromedp.WSURLReadTimeout(patience))
	// Hidden tabs are slowed, as they are for a player.
	for _, name := range []string{"disable-background-timer-throttling", "disable-backgrounding-occluded-windows", "disable-renderer-backgrounding"} {
		options = append(options, chromedp.Flag(name, false))
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	for _, flag := range append([]string{
		"disable-quic", "disable-component-update", "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
		"use-angle=swiftshader", "enable-unsafe-swiftshader", "mute-audio",
	}, flags...) {
		if name, value, ok := strings.Cut(flag, "="); ok {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	ctx, stopProcess := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(ctx, chromedp.WithErrorf(func(string, ...any) {}))
	t.Cleanup(func() {
		stop()
		stopProcess()
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return &Browser{t, ctx}
}

// Tab is one page of a Browser. Its methods fail the test on an error, and show the page's console.
type Tab struct {
	// Context is for calling chromedp directly.
	Context context.Context
	// Close closes the tab.
	Close func()

	t       testing.TB
	mutex   sync.Mutex
	console strings.Builder
}

// The size of a new tab, which is small since it is drawn in software.
const (
	Width  = 480
	Height = 360
)

// Open opens an address in a window of its own, so that it hides no other tab.
func (b *Browser) Open(address string) *Tab {
	b.t.Helper()
	tab := &Tab{t: b.t}
	tab.Context, tab.Close = chromedp.NewContext(b.ctx, chromedp.WithNewWindow(true), chromedp.WithListener(tab.hear))
	b.t.Cleanup(tab.Close)
	tab.check(chromedp.Do(tab.Context, chromedp.EmulateViewport(Width, Height)))
	tab.Go(address)
	return tab
}

func (tab *Tab) hear(event any) {
	tab.mutex.Lock()
	defer tab.mutex.Unlock()
	switch e := event.(type) {
	case *runtime.EventConsoleAPICalled:
		for _, argument := range e.Args {
			text := argument.Description
			_ = json.Unmarshal(argument.Value, &text) // what is not a string has a description
			tab.console.WriteString(text)
		}
		tab.console.WriteByte('\n')
	case *runtime.EventExceptionThrown:
		fmt.Fprintln(&tab.console, e.ExceptionDetails.Text, e.ExceptionDetails.Exception.Description)
	case *log.EventEntryAdded:
		fmt.Fprintln(&tab.console, e.Entry.Text)
	}
}

// Console returns all that has been logged, which includes what the game has printed.
func (tab *Tab) Console() string {
	tab.mutex.Lock()
	defer tab.mutex.Unlock()
	return tab.console.String()
}

func (tab *Tab) check(err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatalf("%v\nthe console has:\n%.8000s", err, tab.Console())
	}
}

// Run runs an action of chromedp's.
func Run[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.Context, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	tab.check(err)
	return result
}

// Call sends a command of the DevTools protocol.
func Call[P, R any](tab *Tab, command cdp.Command[P, R], params P) R {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.Context, patience)
	defer cancel()
	result, err := chromedp.Call(ctx, command, params)
	tab.check(err)
	return result
}

// Eval returns the value of some JavaScript, or of the promise that it gives.
func Eval[T any](tab *Tab, script string) T {
	tab.t.Helper()
	return Run(tab, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

// Do runs some JavaScript, and waits for the promise that it may give.
func (tab *Tab) Do(script string) {
	tab.t.Helper()
	Eval[bool](tab, "(async () => {"+script+"})().then(() => true)")
}

// Go loads an address.
func (tab *Tab) Go(address string) {
	tab.t.Helper()
	Run(tab, chromedp.Navigate(address))
}

// Failure returns the message that covers the page, or "".
func (tab *Tab) Failure() string {
	tab.t.Helper()
	return Eval[string](tab, failure)
}

const failure = `(document.querySelector("#failure:not([hidden])")?.textContent ?? "")`

// Await waits until a JavaScript expression is true. It fails at once if the page does.
func (tab *Tab) Await(condition string) {
	tab.t.Helper()
	tab.await(condition, func() bool { return Eval[bool](tab, "!!("+condition+")") })
}

// AwaitLog waits until the console holds some text.
func (tab *Tab) AwaitLog(text string) {
	tab.t.Helper()
	tab.await("the line "+text, func() bool { return strings.Contains(tab.Console(), text) })
}

// AwaitFailure waits for a message to cover the page, and returns it.
func (tab *Tab) AwaitFailure() string {
	tab.t.Helper()
	tab.Await(failure)
	return tab.Failure()
}

func (tab *Tab) await(what string, done func() bool) {
	tab.t.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		failed := tab.Failure() // read first, as the condition may be that it has failed
		if done() {
			return
		}
		if failed != "" || time.Since(start) > patience {
			tab.check(fmt.Errorf("waited in vain for %s; the page says %q", what, failed))
		}
	}
}

// AwaitFrames waits until the game has started, and then for so many of the browser's frames.
func (tab *Tab) AwaitFrames(n int) {
	tab.t.Helper()
	tab.Await(`document.getElementById("loading")?.hidden`)
	tab.Do(fmt.Sprintf("for (let i = 0; i < %d; i++) await new Promise(requestAnimationFrame)", n))
}

// Report waits for the game to end well, and returns what --report would have written.
func (tab *Tab) Report() loop.Report {
	tab.t.Helper()
	tab.Await("window.taktStatus === 0")
	var report loop.Report
	tab.check(json.Unmarshal([]byte(Eval[string](tab, "JSON.stringify(window.taktReport)")), &report))
	return report
}

// File returns a file that the game has written, or nil.
func (tab *Tab) File(path string) []byte {
	tab.t.Helper()
	quoted, _ := json.Marshal(path) // a string always can be
	return tab.bytes(fmt.Sprintf(`btoa(Array.from(takt.files.read(%s) ?? [], (byte) => String.fromCharCode(byte)).join(""))`, quoted))
}

// bytes returns the value of some JavaScript that gives base 64.
func (tab *Tab) bytes(script string) []byte {
	tab.t.Helper()
	data, err := base64.StdEncoding.DecodeString(Eval[string](tab, script))
	tab.check(err)
	return data
}

// Screenshot returns all that the tab shows, as a PNG file.
func (tab *Tab) Screenshot() []byte {
	tab.t.Helper()
	return Run(tab, chromedp.CaptureScreenshot())
}

// Show brings the tab to the front, and gives it the focus.
func (tab *Tab) Show() {
	tab.t.Helper()
	Call(tab, page.BringToFront, cdp.Empty{})
}
