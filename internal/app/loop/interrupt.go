package loop

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// hangUp is SIGHUP, which package syscall lacks on wasm.
	hangUp = syscall.Signal(1)
	// A signal within echoTime of the first may be the same one, as timeout(1) and a closing
	// terminal send theirs twice. It ends only a game that is still in its frame after echoGrace.
	echoTime, echoGrace = 100 * time.Millisecond, 2 * time.Second
)

// interrupts turns a first Ctrl-C into a request to stop, and a second into the end of the process.
type interrupts struct {
	asked           atomic.Bool
	terminated      atomic.Bool // the latest signal is SIGTERM
	signals         chan os.Signal
	heeded, stopped chan struct{}
}

func newInterrupts() *interrupts {
	return &interrupts{signals: make(chan os.Signal, 2), heeded: make(chan struct{}), stopped: make(chan struct{})}
}

func (i *interrupts) watch(stderr io.Writer) {
	signal.Notify(i.signals, os.Interrupt, syscall.SIGTERM)
	if runtime.GOARCH != "wasm" && !signal.Ignored(hangUp) { // as it is under nohup; wasm has no signals to ask about
		signal.Notify(i.signals, hangUp)
	}
	go func() {
		if !i.next() {
			return
		}
		i.asked.Store(true)
		first := time.Now()
		for i.next() {
			if time.Since(first) > echoTime || !i.heededWithin(echoGrace) {
				fmt.Fprintf(stderr, "interrupted twice, so ending at once, in %s\n", mainStack())
				os.Exit(ExitInterrupted)
			}
		}
	}()
}

// ends reports whether there is to be no further frame.
func (i *interrupts) ends(drained func() bool) bool {
	return i.asked.Load() && (drained == nil || !i.terminated.Load() || drained())
}

// next waits for a signal, and returns false if the game ends first.
func (i *interrupts) next() bool {
	select {
	case received := <-i.signals:
		i.terminated.Store(received == syscall.SIGTERM)
		return true
	case <-i.stopped:
		return false
	}
}

func (i *interrupts) heededWithin(limit time.Duration) bool {
	select {
	case <-i.heeded:
		return true
	case <-time.After(limit):
		return false
	}
}

// heed says that the last frame has ended.
func (i *interrupts) heed() { close(i.heeded) }

func (i *interrupts) stop() {
	signal.Stop(i.signals)
	close(i.stopped)
}

// mainStack returns the stack of the goroutine that runs the game, which shows where it is stuck.
func mainStack() string {
	const room = 1 << 20
	all := make([]byte, room)
	for stack := range strings.SplitSeq(string(all[:runtime.Stack(all, true)]), "\n\n") {
		if strings.Contains(stack, "loop.(*Loop).Run(") {
			return stack
		}
	}
	return "a place that is not known"
}
