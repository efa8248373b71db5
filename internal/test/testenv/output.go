package testenv

import (
	"strings"
	"sync"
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
