package loop

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestFramesGoOnWhileEventsBlockAndOnlyThen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		frames := 0
		s := standIn{frame: func() (time.Duration, error) { frames++; return 10 * time.Millisecond, nil }}
		for _, c := range []struct {
			blocked time.Duration
			want    int
		}{{time.Millisecond, 0}, {standInAfter + 995*time.Millisecond, 100}, {0, 100}} {
			err := s.during(func() { time.Sleep(c.blocked) })
			time.Sleep(time.Second)
			if err != nil || frames != c.want {
				t.Errorf("after %v blocked: %d frames, and %v", c.blocked, frames, err)
			}
		}
	})
}

func TestAStandInsFailureReachesTheMainGoroutine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		drag, failure := func() { time.Sleep(time.Second) }, errors.New("desync")
		s := standIn{frame: func() (time.Duration, error) { return 0, failure }}
		if err := s.during(drag); !errors.Is(err, failure) {
			t.Errorf("got %v", err)
		}
		defer func() {
			if crash, _ := recover().(carriedPanic); crash.value != "broken" || !strings.Contains(string(crash.stack), "wake") {
				t.Errorf("recovered %v", crash)
			}
		}()
		_ = (&standIn{frame: func() (time.Duration, error) { panic("broken") }}).during(drag)
	})
}
