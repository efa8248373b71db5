package mixer

import (
	"math"
	"math/cmplx"
	"runtime"
	"slices"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/wavfile"
)

func clipOf(t testing.TB, rate, n int, sample func(i int) float64) *Clip {
	frames := make([]Frame, n)
	for i := range frames {
		frames[i] = Frame{float32(sample(i)), float32(sample(i))}
	}
	clip, err := Decode(wavfile.Encode(rate, frames))
	if err != nil {
		t.Fatal(err)
	}
	return clip
}

func tone(t testing.TB, rate int, hz float64) *Clip {
	return clipOf(t, rate, rate, func(i int) float64 { return 0.5 * math.Sin(2*math.Pi*hz*float64(i)/float64(rate)) })
}

func play(clip *Clip, c Controls, n int) []Frame {
	m, out := new(Mixer), make([]Frame, n)
	c.Left, c.Right = 1, 1
	m.Play(clip, c)
	for part := range slices.Chunk(out, 800) {
		m.Mix(part)
	}
	return out
}

// levels returns, in decibels against the tone that went in, what comes out at one frequency and at all the others.
func levels(frames []Frame, hz float64) (at, others float64) {
	var sum complex128
	var power float64
	for i, f := range frames {
		sum, power = sum+cmplx.Rect(float64(f[0]), 2*math.Pi*hz*float64(i)/Rate), power+float64(f[0])*float64(f[0])
	}
	n := float64(len(frames))
	tone := 2 * math.Pow(cmplx.Abs(sum)/n, 2)
	return 10 * math.Log10(tone/0.125), 10 * math.Log10(math.Abs(power/n-tone)/0.125)
}

func TestNoPitchOrRateFoldsBack(t *testing.T) {
	for _, c := range []struct {
		rate      int
		hz, pitch float64
	}{{48000, 15000, 2}, {44100, 15000, 2}, {48000, 9000, 4}, {96000, 40000, 1}, {48000, 3000, 16}, {48000, 5000, 2}, {22050, 5000, 1}, {44100, 10000, 0.5}, {44100, 1000, 1.37}} {
		at, others := levels(play(tone(t, c.rate, c.hz), Controls{Pitch: c.pitch, Loop: true}, 14400)[4800:], c.hz*c.pitch)
		if audible := c.hz*c.pitch < Rate/2; audible && math.Abs(at) > 0.2 || !audible && at > -55 || others > -55 {
			t.Errorf("%+v: the tone is at %.1f dB, and the rest at %.1f", c, at, others)
		}
	}
}

func TestALoopRepeatsBetweenItsPointsWithNoFrameLostOrAdded(t *testing.T) {
	for _, seconds := range []int{2, streamBeyond + 1} {
		n, value := seconds*Rate, func(i int) float64 { return float64(i*7%9973) / 20000 }
		clip := clipOf(t, Rate, n, value)
		for _, c := range [][4]int{{0, 0, 0, n}, {n - 700, 0, n - 700, n}, {100, 5000, 100, 5000}, {n + 5, 0, 0, n}, {100, 2 * n, 100, n}} {
			at := 0
			for i, f := range play(clip, Controls{Pitch: 1, Loop: true, LoopStart: float64(c[0]) / Rate, LoopEnd: float64(c[1]) / Rate}, n+20_000) {
				if math.Abs(float64(f[0])-value(at)) > 1e-4 {
					t.Fatalf("%d s, looping %v: frame %d is not the clip's %d", seconds, c[:2], i, at)
				}
				if at++; at == c[3] {
					at = c[2]
				}
			}
		}
	}
}

func TestAShortLoopLateInAStreamIsNotDecodedAgain(t *testing.T) {
	const n, start, end = (streamBeyond + 1) * Rate, streamBeyond * Rate, streamBeyond*Rate + 4800
	value := func(i int) float64 { return float64(i*7%9973) / 20000 }
	c, at := newCursor(clipOf(t, Rate, n, value), float64(start)/Rate, float64(end)/Rate), 0
	read := func(loop bool) int {
		frames := c.read(700, loop)
		for _, f := range frames {
			if loop && at == end {
				at = start
			}
			if math.Abs(float64(f[0])-value(at)) > 1e-4 {
				t.Fatalf("it does not give frame %d", at)
			}
			at++
		}
		return len(frames)
	}
	for played := 0; played < end+100; {
		played += read(true)
	}
	// A new pass through the file would allocate.
	if allocs := testing.AllocsPerRun(1, func() {
		for range 30 {
			read(true)
		}
	}); allocs > 0 {
		t.Errorf("going round allocates %v times", allocs)
	}
	for read(false) > 0 {
	}
	if at != n {
		t.Errorf("out of its loop it ends at frame %d of %d", at, n)
	}
}

func TestAnEchoDiesAwayInItsTime(t *testing.T) {
	m, out := new(Mixer), make([]Frame, 2*Rate)
	m.SetRoom(Room{Seconds: 2, Wet: 1})
	m.Mix(out[:4800])
	random := geom.NewRand(1)
	m.Play(clipOf(t, Rate, 4800, func(int) float64 { return random.Range(-0.3, 0.3) }), Controls{Left: 1, Right: 1, Pitch: 1, Mono: true})
	m.Mix(out)
	_, early := levels(out[Rate/2:][:9600], 0)
	_, late := levels(out[Rate*3/2:][:9600], 0)
	if early < -45 || math.Abs(early-late-30) > 2 {
		t.Errorf("it is at %.1f dB, and a second later at %.1f", early, late)
	}
}

func BenchmarkASecondOfEveryVoice(b *testing.B) {
	m, out, clip := new(Mixer), make([]Frame, Rate), tone(b, 44100, 440)
	m.SetRoom(Room{Seconds: 2, Wet: 0.5})
	for range MaxVoices {
		m.Play(clip, Controls{Left: 0.01, Right: 0.01, Pitch: 1.1, Loop: true, Mono: true})
	}
	for b.Loop() {
		m.Mix(out)
	}
}

func TestAVoiceWaitsInSilenceForItsClip(t *testing.T) {
	m, out, clip, c := new(Mixer), make([]Frame, 800), tone(t, Rate, 440), Controls{Left: 1, Right: 1, Pitch: 1}
	id, abandoned := m.Play(nil, c), m.Play(nil, c)
	m.Stop(abandoned)
	m.Mix(out)
	if !slices.Equal(out, make([]Frame, len(out))) || !m.Set(id, c) || m.Set(abandoned, c) {
		t.Fatal("a waiting voice was heard or lost, or a stopped one kept")
	}
	m.Supply(id, clip, c)
	m.Mix(out)
	if !slices.Equal(out, play(clip, c, len(out))) {
		t.Error("it did not play from its start")
	}
}

// wire carries changes to a mirror by copying them, as a page does.
type wire struct {
	Mirror
	ended []ID
}

func (w *wire) Send(c *Change, data []byte) {
	change := *c
	w.Apply(&change, slices.Clone(data))
}

func (w *wire) NextEnded() (id ID) {
	if len(w.ended) > 0 {
		id, w.ended = w.ended[0], w.ended[1:]
	}
	return id
}

func TestAMirrorSoundsAsItsMixerWould(t *testing.T) {
	short := clipOf(t, 22050, 3000, func(i int) float64 { return 0.3 * math.Sin(float64(i)/9) })
	long := clipOf(t, 8000, 8000*(streamBeyond+1), func(i int) float64 { return 0.3 * math.Sin(float64(i)/5) })
	run := func(m *Mixer, mix func([]Frame)) (out []Frame, playing []bool) {
		c := Controls{Left: 0.5, Right: 0.3, Pitch: 1, Mono: true}
		voices := []ID{m.Play(short, c), m.Play(long, c), m.Play(nil, c)}
		out = make([]Frame, 60*block)
		for i := range 60 {
			switch i {
			case 5:
				m.Supply(voices[2], short, c)
				m.SetRoom(Room{Seconds: 1, Wet: 0.5})
			case 30:
				m.Stop(voices[1])
				voices = append(voices, m.Play(short, c))
			}
			c.Pitch += 0.01
			for _, id := range voices {
				playing = append(playing, m.Set(id, c))
			}
			mix(out[i*block:][:block])
		}
		return out, playing
	}
	direct, forwarding, w := new(Mixer), new(Mixer), new(wire)
	forwarding.Forward(w)
	want, wantPlaying := run(direct, direct.Mix)
	got, gotPlaying := run(forwarding, func(out []Frame) { w.Mix(out, func(id ID) { w.ended = append(w.ended, id) }) })
	runtime.KeepAlive([]*Clip{short, long}) // the wire takes no lock against their cleanups
	if !slices.Equal(got, want) || want[40*block] == (Frame{}) {
		t.Error("the mirror's sound differs, or there is none")
	}
	if !slices.Equal(gotPlaying, wantPlaying) || !slices.Contains(wantPlaying, false) {
		t.Errorf("voices play %v, want %v", gotPlaying, wantPlaying)
	}
}
