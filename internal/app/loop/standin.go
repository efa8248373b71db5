package loop

import (
	"runtime"
	"runtime/debug"
	"sync"
	"time"
)

// Windows and macOS keep the main thread for as long as a window is being dragged or resized.
const eventsCanBlock = runtime.GOOS == "windows" || runtime.GOOS == "darwin"

// standInAfter is longer than any ordinary reading of events, and shorter than a match notices.
const standInAfter = 50 * time.Millisecond

// standIn runs frames on another goroutine while the main one is blocked. The two never run one at once.
type standIn struct {
	// frame runs one that draws nothing. It returns how long to wait for the next, or an error to end with.
	frame func() (time.Duration, error)

	mutex    sync.Mutex
	timer    *time.Timer
	blocked  bool
	err      error
	panicked *carriedPanic
}

// during calls a function that may block, and that does not touch the game.
func (s *standIn) during(blocking func()) error {
	s.mutex.Lock()
	s.blocked = true
	if s.timer == nil {
		s.timer = time.AfterFunc(standInAfter, s.wake)
	}
	s.timer.Reset(standInAfter)
	s.mutex.Unlock()

	blocking()

	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.blocked = false
	s.timer.Stop()
	if s.panicked != nil {
		panic(*s.panicked)
	}
	return s.err
}

func (s *standIn) wake() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.blocked {
		return
	}
	defer func() {
		if value := recover(); value != nil {
			s.panicked = &carriedPanic{value, debug.Stack()}
		}
	}()
	var wait time.Duration
	if wait, s.err = s.frame(); s.err == nil {
		s.timer.Reset(wait)
	}
}
