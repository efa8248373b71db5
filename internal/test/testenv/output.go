package testenv

import (
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// Output collects what a process prints, and may be read while that runs.
type Output struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (o *Output) Write(p []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.text.Write(p)
}

func (o *Output) String() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.text.String()
}

// Await waits for text that matches a pattern, and returns it.
func (o *Output) Await(t testing.TB, pattern *regexp.Regexp) string {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !pattern.MatchString(o.String()); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s in:\n%s", pattern, o)
		}
	}
	return pattern.FindString(o.String())
}
