package loop

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/takt3d/takt/internal/base/clock"

	"github.com/takt3d/takt/internal/platform/page"
)

// waitInPage returns to the browser until the next frame. A game alone waits while its tab is hidden.
// One that others depend on goes on ticking, and draws nothing.
func (l *Loop) waitInPage() {
	if l.Done() { // a hidden tab would not get to end
		return
	}
	if l.Flags.Headless && !l.Realtime {
		page.Yield()
		return
	}
	defer l.countWait(clock.Now())
	defer l.Recorder.Begin(waitLabel).End()
	var pulse time.Duration
	if l.Realtime {
		pulse = time.Second / time.Duration(l.World.TickRate())
	}
	page.AwaitFrame(pulse)
}

// offerOutputs lets a page's player download the files that the flags name.
func (l *Loop) offerOutputs() {
	for _, name := range slices.Concat(outputFlags, l.Flags.PluginOutputs) {
		if path := l.Flags.value(name); path != "" {
			page.Offer(path)
		}
	}
}

// reportToPage gives a page what --report would write.
func (l *Loop) reportToPage() error {
	if !page.Present {
		return nil
	}
	report, err := json.Marshal(l.Report())
	if err == nil {
		page.Report(report)
	}
	return err
}
