package loop

import "os"

// PulseVariable is the environment variable that names a file that a game adds a byte to after
// each frame. A test that drives a real window waits on that, and not on the clock.
const PulseVariable = "TAKT_PULSE"

func (l *Loop) startPulse() error {
	path := os.Getenv(PulseVariable)
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	l.OnStop = append(l.OnStop, file.Close)
	l.AfterFrame = append(l.AfterFrame, func() error {
		_, err := file.WriteString(".")
		return err
	})
	return nil
}
