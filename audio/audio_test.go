package audio_test

import (
	"encoding/binary"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/audio"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/base/wavfile"
	"github.com/takt3d/takt/internal/test/testenv"
	"github.com/takt3d/takt/systems"
)

const (
	rate = 48_000
	// toneLevel is the root mean square of a sine of amplitude 0.5.
	toneLevel = 0.5 / math.Sqrt2
)

// tone returns a WAV file of a sine at another rate than the mixer's.
func tone(hz, seconds float64) *fstest.MapFile {
	frames := make([][2]float32, int(seconds*22050))
	for i := range frames {
		s := float32(0.5 * math.Sin(2*math.Pi*hz*float64(i)/22050))
		frames[i] = [2]float32{s, s}
	}
	return &fstest.MapFile{Data: wavfile.Encode(22050, frames)}
}

var files = fstest.MapFS{"a.wav": tone(440, 0.5), "long.wav": tone(880, 11), "bad.wav": {Data: []byte("RIFF....WAVEfmt \xff\xff\xff\x7f")}}

type heard [][2]float64

// listen runs a game for some frames of 1/60 s, and returns its sound and warnings.
func listen(t *testing.T, frames string, update func(w *ecs.World, frame uint64)) (heard, string) {
	app, path, warnings := takt.New(takt.Assets(files)), filepath.Join(t.TempDir(), "out.wav"), new(strings.Builder)
	app.Use(audio.Plugin)
	app.Update(func(w *ecs.World) { update(w, w.Tick()-1) })
	loop.Of(app).Stderr = warnings
	if err := app.Run("--headless", "--frames", frames, "--audio-out", path); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var h heard
	for data = data[44:]; len(data) > 0; data = data[4:] {
		h = append(h, [2]float64{float64(int16(binary.LittleEndian.Uint16(data))) / 32767, float64(int16(binary.LittleEndian.Uint16(data[2:]))) / 32767})
	}
	return h, warnings.String()
}

func once(start func(w *ecs.World)) func(*ecs.World, uint64) {
	return func(w *ecs.World, frame uint64) {
		if frame == 0 {
			start(w)
		}
	}
}

// expect checks each side's level against the tone's, and the frequency, between two times.
func (h heard) expect(t *testing.T, what string, from, to, left, right, hz float64) {
	t.Helper()
	var power [2]float64
	part, rises := h[int(from*rate):int(to*rate)], 0.0
	for i, f := range part {
		power[0], power[1] = power[0]+f[0]*f[0], power[1]+f[1]*f[1]
		if i > 0 && f[0]+f[1] > 0 && part[i-1][0]+part[i-1][1] <= 0 {
			rises++
		}
	}
	l, r, got := math.Sqrt(power[0]/float64(len(part)))/toneLevel, math.Sqrt(power[1]/float64(len(part)))/toneLevel, rises/(to-from)
	if math.Abs(l-left) > 0.02 || math.Abs(r-right) > 0.02 || math.Abs(got-hz) > 1.5/(to-from) {
		t.Errorf("%s: levels %.3f and %.3f at %.0f Hz, want %.3f and %.3f at %.0f Hz", what, l, r, got, left, right, hz)
	}
}

func TestASoundPlaysAtItsPitchAndVolumeThenEnds(t *testing.T) {
	var voice audio.Voice
	h, _ := listen(t, "60", once(func(w *ecs.World) {
		audio.SetVolume(w, audio.Master, 0.5)
		audio.SetVolume(w, "steps", 0.8)
		voice = audio.Play(w, audio.Sound{Path: "a.wav", Pitch: 2, Volume: 1.5, Group: "steps"})
	}))
	h.expect(t, "playing", 0, 0.24, 0.6, 0.6, 880)
	h.expect(t, "after", 0.26, 1, 0, 0, 0)
	if voice.Playing() {
		t.Error("the voice has not ended")
	}
}

func TestPlacePansAndAttenuates(t *testing.T) {
	for at, want := range map[geom.Vec3][3]float64{
		{Z: -2}: {math.Sqrt(0.5), math.Sqrt(0.5), 440}, {X: 3}: {0, 1, 440}, {X: -20}: {0.25, 0, 440}, {X: 201}: {0, 0, 0},
	} {
		h, _ := listen(t, "30", once(func(w *ecs.World) { audio.PlayAt(w, audio.Sound{Path: "a.wav"}, at) }))
		h.expect(t, "from the origin", 0.1, 0.4, want[0], want[1], want[2])
	}
	h, _ := listen(t, "30", once(func(w *ecs.World) {
		w.SpawnVisual(systems.At(100, 0, 0).Rotated(geom.V(0, 1, 0), math.Pi), systems.Camera{})
		audio.PlayAt(w, audio.Sound{Path: "a.wav"}, geom.V(103, 0, 0))
	}))
	h.expect(t, "from a camera that faces the other way", 0.1, 0.4, 1, 0, 440)
}

func TestASourceLoopsWithDopplerAndLivePitchAndNeverClicks(t *testing.T) {
	var car ecs.Entity
	h, _ := listen(t, "240", func(w *ecs.World, frame uint64) {
		switch frame {
		case 0:
			car = w.SpawnVisual(systems.At(0, 0, -200), audio.Source{Sound: audio.Sound{Path: "a.wav", Loop: true, Near: 500}})
		case 120:
			ecs.Mut[audio.Source](w, car).Pitch = 1.5
		case 210:
			w.Despawn(car)
		}
		if frame < 120 {
			ecs.Mut[systems.Transform](w, car).Position.Z += 34.3 * w.Dt()
		}
	})
	h.expect(t, "approaching at a tenth of the speed of sound", 1, 2, math.Sqrt(0.5), math.Sqrt(0.5), 440/0.9)
	h.expect(t, "at rest, a fifth higher", 2.7, 3.5, math.Sqrt(0.5), math.Sqrt(0.5), 660)
	h.expect(t, "despawned", 3.6, 4, 0, 0, 0)
	for i := 1; i < len(h); i++ {
		if step := math.Abs(h[i][0] - h[i-1][0]); step > 0.036 { // the steepest slope of the tone is 0.034
			t.Fatalf("a click of %.3f at %.3f s", step, float64(i)/rate)
		}
	}
}

func TestMusicStreamsLoopsAndFades(t *testing.T) {
	h, _ := listen(t, "840", func(w *ecs.World, frame uint64) {
		if frame < 720 {
			audio.PlayMusic(w, "long.wav", 0)
		} else {
			audio.PlayMusic(w, "a.wav", 1)
		}
	})
	h.expect(t, "across the loop", 10.5, 11.5, 1, 1, 880)
	h.expect(t, "after the fade", 13.2, 14, 1, 1, 440)
}

func TestManyLoudSoundsStayInRange(t *testing.T) {
	h, _ := listen(t, "20", once(func(w *ecs.World) {
		for range 200 {
			audio.Play(w, audio.Sound{Path: "a.wav", Volume: 9})
		}
		audio.PlayAt(w, audio.Sound{Path: "a.wav", Loop: true, Pitch: math.NaN()}, geom.V(math.NaN(), 0, 0))
	}))
	h.expect(t, "a square wave at full scale", 0.1, 0.3, 1/toneLevel, 1/toneLevel, 440)
}

func TestAFileThatCannotPlayWarnsOnce(t *testing.T) {
	_, warnings := listen(t, "5", func(w *ecs.World, _ uint64) {
		audio.Play(w, audio.Sound{Path: "bad.wav"})
		audio.Play(w, audio.Sound{Path: "absent.mp3"})
	})
	if strings.Count(warnings, "\n") != 2 || !strings.Contains(warnings, "sound bad.wav: the WAV file is cut short") {
		t.Error(warnings)
	}
}

func TestCompressedFormatsDecode(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.wav"), files["a.wav"].Data, 0o644); err != nil {
		t.Fatal(err)
	}
	for name, encoder := range map[string][]string{
		"a.flac": {"flac", "-s", "a.wav"},
		"a.mp3":  {"lame", "--quiet", "--resample", "44.1", "-V0", "a.wav", "a.mp3"},
	} {
		cmd := exec.Command(testenv.Tool(t, encoder[0]), encoder[1:]...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		data, _ := os.ReadFile(filepath.Join(dir, name))
		files[name] = &fstest.MapFile{Data: data}
		h, warnings := listen(t, "30", once(func(w *ecs.World) { audio.Play(w, audio.Sound{Path: name}) }))
		h.expect(t, name+warnings, 0.15, 0.45, 1, 1, 440)
	}
}

func TestASilentGameStillWarnsOnceOfAMissingFile(t *testing.T) {
	app, warnings := takt.New(takt.Assets(files)), new(strings.Builder)
	app.Use(audio.Plugin)
	app.Update(func(w *ecs.World) {
		audio.Play(w, audio.Sound{Path: "a.wav"})
		audio.Play(w, audio.Sound{Path: "absent.wav"})
		w.SpawnVisual(audio.Source{Sound: audio.Sound{Path: "hum.wav"}})
	})
	loop.Of(app).Stderr = warnings
	err := app.Run("--headless", "--frames", "3")
	if text := warnings.String(); err != nil || strings.Count(text, "\n") != 2 || !strings.Contains(text, "absent.wav") || !strings.Contains(text, "hum.wav") {
		t.Errorf("%v, %q", err, text)
	}
}

func TestTheEarsTurnWithALookAndAFadeEndsInSilence(t *testing.T) {
	var source ecs.Entity
	h, _ := listen(t, "60", func(w *ecs.World, frame uint64) {
		switch frame {
		case 0:
			w.SpawnVisual(systems.At(0, 0, 0), systems.Camera{}, systems.Look{Yaw: math.Pi})
			source = w.SpawnVisual(systems.At(3, 0, 0), audio.Source{Sound: audio.Sound{Path: "./a.wav", Loop: true, Volume: 0.5}})
		case 30:
			ecs.Mut[audio.Source](w, source).Volume = 0
		}
	})
	h.expect(t, "on the left", 0.1, 0.4, 0.5, 0, 440)
	h.expect(t, "faded", 0.6, 1, 0, 0, 0)
}
