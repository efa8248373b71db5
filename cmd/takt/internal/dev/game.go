package dev

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/takt3d/takt/internal/app/livecode"
)

// patience is how long a game may take to end when asked. One that is stuck in a frame ends itself sooner.
const patience = time.Minute

// game is a running build.
type game struct {
	program  string
	first    livecode.Command
	process  *exec.Cmd
	commands io.WriteCloser
	errors   tail
	ended    chan struct{}
	// before is the name that its recording was to get. If that is still free, it never took over the world.
	before string
}

func (s *session) launch(program string, first livecode.Command) (err error) {
	g := &game{program: program, first: first, ended: make(chan struct{}), before: livecode.NextRecording(s.folder)}
	g.process = exec.Command(program, s.flags...)
	g.process.Dir, g.process.Env = s.dir, append(g.process.Environ(), livecode.FolderVariable+"="+s.folder)
	g.process.Stdout, g.process.Stderr = os.Stdout, io.MultiWriter(os.Stderr, &g.errors)
	g.process.WaitDelay = time.Second // for a child of the game that keeps its output open
	if g.commands, err = g.process.StdinPipe(); err != nil {
		return err
	}
	if err := g.process.Start(); err != nil {
		return err
	}
	go func() {
		_ = g.process.Wait() // its status is read from ProcessState
		close(g.ended)
	}()
	s.game = g
	g.tell(first)
	return nil
}

func (g *game) tell(command livecode.Command) {
	const most = 2000 // bytes: what fits on a screen, and in a pipe that the game is not reading yet
	command.Problem = strings.ToValidUTF8(command.Problem[:min(len(command.Problem), most)], "")
	_ = json.NewEncoder(g.commands).Encode(command) // it fails if the game has ended, which the session hears of
}

func (g *game) await() {
	select {
	case <-g.ended:
	case <-time.After(patience):
		_ = g.process.Process.Kill() // or it has just ended
		<-g.ended
	}
}

// failure returns the part of an ended game's errors that says why, and whether it crashed.
func (g *game) failure(dir string) (why string, crashed bool) {
	text := "\n" + strings.TrimSpace(string(g.errors))
	if at := max(strings.LastIndex(text, "\npanic: "), strings.LastIndex(text, "\nfatal error: ")); at >= 0 {
		return shortStack(text[at+1:], dir), true
	}
	return cmp.Or(text[strings.LastIndexByte(text, '\n')+1:], g.process.ProcessState.String()), false
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const keep = 256 << 10
	*t = append(*t, p...)
	if len(*t) > 2*keep {
		*t = append((*t)[:0], (*t)[len(*t)-keep:]...)
	}
	return len(p), nil
}
