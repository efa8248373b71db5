package perf

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/takt3d/takt/internal/app/ranking"
	"github.com/takt3d/takt/profile"
)

// Trace writes a monitor's frames in Chrome's trace-event format, as they come.
type Trace struct {
	monitor *Monitor
	out     *bufio.Writer
	from    time.Duration // spans that start earlier are left out
	cursors [profile.Tracks]uint64
	frames  int // written

	heads    map[profile.Label][]byte
	counters [maxCounters][]byte
	values   [maxCounters]int64
	spans    []profile.Record
	line     []byte
}

// NewTrace starts a trace with what the monitor still holds: the last seconds.
func NewTrace(m *Monitor, title string, to io.Writer) *Trace {
	t := &Trace{monitor: m, out: bufio.NewWriterSize(to, 1<<16), heads: map[profile.Label][]byte{}, frames: max(m.Frames-History, 0)}
	var cursor uint64
	if kept := m.Recorder.Read(nil, 0, &cursor); cursor > uint64(len(kept)) {
		for t.frames < m.Frames-1 && m.Frame(t.frames).Start < kept[0].End {
			t.frames++
		}
	}
	if t.frames > 0 {
		t.from = m.Frame(t.frames).Start
	}
	fmt.Fprintf(t.out, `{"displayTimeUnit":"ms","traceEvents":[`+"\n"+
		`{"ph":"M","pid":1,"tid":0,"name":"process_name","args":{"name":%s,"budget_ms":%g,"first_frame":%d}}`,
		quote(title), m.Budgets[0].Limit.Seconds()*1e3, t.frames)
	return t
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}

func appendMicroseconds(out []byte, d time.Duration) []byte {
	d = max(d, 0)
	return append(strconv.AppendInt(out, int64(d/1000), 10), '.', byte('0'+d/100%10), byte('0'+d/10%10), byte('0'+d%10))
}

// Update writes what has been recorded since the last call.
func (t *Trace) Update() {
	for track := range t.cursors {
		first := t.cursors[track] == 0
		t.spans = t.monitor.Recorder.Read(t.spans[:0], track, &t.cursors[track])
		if first && len(t.spans) > 0 {
			t.nameTrack(track)
		}
		for _, s := range t.spans {
			if s.Start >= t.from {
				t.writeSpan(track, s)
			}
		}
	}
	for ; t.frames < t.monitor.Frames; t.frames++ {
		t.writeCounters(t.monitor.Frame(t.frames))
	}
}

func (t *Trace) nameTrack(track int) {
	name := "worker " + strconv.Itoa(track)
	switch {
	case track == 0:
		name = "main"
	case track > profile.GPUTrack:
		name = "background " + strconv.Itoa(track-profile.GPUTrack)
	case track == profile.GPUTrack:
		name = "GPU (as reported, frames late)"
	}
	fmt.Fprintf(t.out, ",\n"+`{"ph":"M","pid":1,"tid":%d,"name":"thread_name","args":{"name":%q}}`, track+1, name)
}

func (t *Trace) writeSpan(track int, s profile.Record) {
	head := t.heads[s.Label]
	if head == nil {
		head = fmt.Appendf(nil, ",\n"+`{"ph":"X","pid":1,"cat":%s,"name":%s,"tid":`, quote(s.Label.Category()), quote(s.Label.Name()))
		t.heads[s.Label] = head
	}
	t.line = strconv.AppendInt(append(t.line[:0], head...), int64(track+1), 10)
	t.line = appendMicroseconds(append(t.line, `,"ts":`...), s.Start)
	t.line = append(appendMicroseconds(append(t.line, `,"dur":`...), length(s)), '}')
	_, _ = t.out.Write(t.line) // Close reports a failure
}

func (t *Trace) writeCounters(f *Frame) {
	for c, value := range f.counters[:f.counted] {
		if t.counters[c] == nil {
			t.counters[c] = fmt.Appendf(nil, ",\n"+`{"ph":"C","pid":1,"name":%s,"ts":`, quote(profile.Counter(c).Name()))
		} else if value == t.values[c] {
			continue
		}
		t.line, t.values[c] = appendMicroseconds(append(t.line[:0], t.counters[c]...), f.Start), value
		t.line = append(strconv.AppendInt(append(t.line, `,"args":{"value":`...), value, 10), "}}"...)
		_, _ = t.out.Write(t.line)
	}
}

// Close writes the rest, and some marks and tables.
func (t *Trace) Close(marks []Mark, tables ...ranking.Table) error {
	t.Update()
	for _, table := range tables {
		if text, err := json.Marshal(table); err == nil && len(table.Rows) > 0 {
			fmt.Fprintf(t.out, ",\n"+`{"ph":"i","s":"g","pid":1,"tid":1,"cat":"costs","name":%s,"ts":%s,"args":{"takt_table":%s}}`,
				quote(table.Title), appendMicroseconds(nil, t.from), text)
		}
	}
	for _, mark := range marks {
		if mark.At >= t.from {
			fmt.Fprintf(t.out, ",\n"+`{"ph":"i","s":"t","pid":1,"tid":1,"cat":"budget","name":"overrun","ts":%s,"args":{"text":%s}}`,
				appendMicroseconds(nil, mark.At), quote(mark.Overrun.String()))
		}
	}
	_, _ = t.out.WriteString("\n]}\n")
	return t.out.Flush()
}

// Mark is an overrun, and when its frame began.
type Mark struct {
	At      time.Duration
	Overrun profile.Overrun
}
