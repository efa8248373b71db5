package replay

import (
	"io"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/record/recording"
)

// Recorder is a recording in progress.
type Recorder struct{ writer *recording.Writer }

// Record writes the world's present state and then every tick's input, to a file
// or a bytes.Buffer. Another goroutine does the writing: leave to alone until Close.
func Record(w *ecs.World, to io.Writer) *Recorder { return &Recorder{recording.Start(w, to)} }

// Keyframe stores the whole state before the next tick, as is done every ten seconds anyway. A seek to there runs
// no ticks. The world keeps the last eight as snapshots, so an instant replay from one of them starts with no hitch.
func (r *Recorder) Keyframe() { r.writer.WantRecentKeyframe() }

// Close ends the recording, and returns the first error that writing it met.
func (r *Recorder) Close() error { return r.writer.Close() }

// Recording is a recording that has been read.
type Recording struct{ file *recording.File }

// Open opens a recording in a file. One that was cut short opens with what it has. One of
// over 16 MiB is read as it plays, so its file must stay as it is until [Recording.Close].
func Open(path string) (*Recording, error) { return wrap(recording.Open(path)) }

// Parse reads a recording from memory, and keeps data.
func Parse(data []byte) (*Recording, error) { return wrap(recording.Parse("the recording", data)) }

func wrap(file *recording.File, err error) (*Recording, error) {
	if err != nil {
		return nil, err
	}
	return &Recording{file}, nil
}

// Close releases the file of a recording that will not be played again. The garbage collector does so too.
func (r *Recording) Close() { r.file.Close() }

// Len returns the number of ticks in the recording.
func (r *Recording) Len() int { return int(r.file.Steps) }

// KeyframeBefore returns the last position, up to the given one, that a seek reaches without running ticks.
func (r *Recording) KeyframeBefore(position int) (keyframe int) {
	for _, step := range r.file.Keyframes() {
		if int(step) <= position {
			keyframe = int(step)
		}
	}
	return keyframe
}

// Damage returns why the recording ends early, or nil if it is whole.
func (r *Recording) Damage() error { return r.file.Damage }
