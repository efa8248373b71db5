package decode

import (
	"bytes"
	"cmp"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/wavfile"
	"github.com/takt3d/takt/internal/test/testenv"
)

func decodeAll(data []byte, limit int) (f *File, frames []Frame, err error) {
	if f, err = Open(data); err != nil {
		return nil, nil, err
	}
	for stream, n := f.Stream(), -1; n < len(frames) && err == nil && len(frames) < limit; {
		n = len(frames)
		frames, err = stream.Read(frames)
	}
	return f, frames, err
}

func decodeFile(t testing.TB, path string) (*File, []Frame) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	f, frames, err := decodeAll(data, math.MaxInt)
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return f, frames
}

// convert runs a command in which IN and OUT stand for files, and returns OUT.
func convert(t testing.TB, in, extension, command string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out"+extension)
	args := strings.Fields(command)
	for i, arg := range args {
		args[i] = cmp.Or(map[string]string{"IN": in, "OUT": out}[arg], arg)
	}
	if text, err := exec.Command(testenv.Tool(t, args[0]), args[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, text)
	}
	return out
}

// music has chords, noise and clicks, so that an encoder uses all its kinds of block.
func music(t testing.TB) string {
	frames, random := make([]Frame, 50_001), geom.NewRand(1)
	for i := range frames {
		for side := range 2 {
			x := float64(i) / 44100 * 2 * math.Pi
			burst := math.Exp(-float64((i+side*900)%9000)/200) * random.Range(-1, 1)
			frames[i][side] = float32(0.2*math.Sin(440*x) + 0.1*math.Sin(float64(700+side*1300)*x) + 0.4*burst)
		}
	}
	path := filepath.Join(t.TempDir(), "music.wav")
	if err := wavfile.Write(path, 44100, frames); err != nil {
		t.Fatal(err)
	}
	return path
}

// expectSame compares a file with another decoder's reading of it, to within so many steps of 16 bits.
func expectSame(t *testing.T, path, reference string, steps float64) {
	t.Helper()
	f, got := decodeFile(t, path)
	wanted, want := decodeFile(t, reference)
	if len(got) != len(want) || f.Rate != wanted.Rate {
		t.Fatalf("%d frames at %d Hz, want %d at %d", len(got), f.Rate, len(want), wanted.Rate)
	}
	worst := 0.0
	for i := range got {
		for side := range 2 {
			worst = max(worst, math.Abs(geom.Clamp(float64(got[i][side]), -1, 1)-float64(want[i][side]))*32768)
		}
	}
	if t.Logf("within %.2f", worst); worst > steps {
		t.Errorf("off by %.1f in 32,768", worst)
	}
}

const (
	oggdec  = "oggdec -Q IN -o OUT"
	opusdec = "opusdec --quiet --no-dither --rate 48000 IN OUT"
	mpg123  = "mpg123 -q -w OUT IN"
	sox     = "sox -D IN -e signed -b 16 OUT"
)

func TestEveryUsualFileMatchesItsReferenceDecoder(t *testing.T) {
	source := music(t)
	for _, c := range []struct {
		extension, encode, decode string
		steps                     float64
	}{
		{".ogg", "oggenc -Q -q -1 IN -o OUT", oggdec, 2},
		{".ogg", "oggenc -Q -q 10 IN -o OUT", oggdec, 2},
		{".ogg", "oggenc -Q --downmix --resample 8000 IN -o OUT", oggdec, 2},
		{".ogg", "oggenc -Q --managed -b 64 -M 64 IN -o OUT", oggdec, 2},
		{".ogg", "sox IN OUT remix 1 2 2 1", oggdec, 2},
		{".opus", "opusenc --quiet --bitrate 96 IN OUT", opusdec, 2},
		{".opus", "opusenc --quiet --bitrate 24 --downmix-mono --music IN OUT", opusdec, 2},
		// RFC 6716 leaves the resampling of speech to the decoder, so two agree only to about 1%.
		{".opus", "opusenc --quiet --bitrate 16 --speech IN OUT", opusdec, 400},
		{".mp3", "lame --quiet -V2 --tt title --add-id3v2 IN OUT", mpg123, 3},
		{".mp3", "lame --quiet -p -b 128 IN OUT", mpg123, 3},
		{".mp3", "lame --quiet --resample 22.05 -m m -b 32 IN OUT", mpg123, 3},
		{".mp3", "lame --quiet --resample 22.05 -b 160 IN OUT", mpg123, 3},
		// At this one rate the library itself strays, whether or not its frames are rewritten.
		{".mp3", "lame --quiet --resample 24 -V0 IN OUT", mpg123, 130},
		{".mp3", "lame --quiet --resample 16 -b 48 IN OUT", mpg123, 3},
		{".mp3", "lame --quiet --resample 11.025 -b 32 IN OUT", mpg123, 3},
		{".flac", "flac -s IN -o OUT", sox, 0},
		{".flac", "sox IN -b 24 -r 96000 OUT", sox, 1},
		{".wav", "sox IN -b 8 OUT", sox, 0},
		{".wav", "sox IN -b 24 OUT", sox, 0},
		{".wav", "sox IN -b 32 OUT", sox, 0},
		{".wav", "sox IN -e float -b 32 OUT", sox, 0},
		{".wav", "sox IN -e float -b 64 -c 1 OUT", sox, 1},
		{".wav", "sox IN -e a-law OUT", sox, 0},
		{".wav", "sox IN -e mu-law OUT", sox, 0},
		{".wav", "sox IN -e ima-adpcm OUT trim 0 5050s", sox, 0},
		{".wav", "sox IN -e ms-adpcm OUT trim 0 4072s", sox, 0},
	} {
		t.Run(c.encode, func(t *testing.T) {
			encoded := convert(t, source, c.extension, c.encode)
			expectSame(t, encoded, convert(t, encoded, ".wav", c.decode), c.steps)
		})
	}
}

func TestPublicOggFilesMatchTheirReferenceDecoders(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "codecs", "audio"), "*.o*"))
	for _, path := range files {
		t.Run(filepath.Base(path), func(t *testing.T) {
			expectSame(t, path, convert(t, path, ".wav", map[string]string{".ogg": oggdec, ".opus": opusdec}[filepath.Ext(path)]), 2)
		})
	}
}

func TestTagsAndPipesChangeNothing(t *testing.T) {
	source := music(t)
	_, want := decodeFile(t, source)
	read := func(path string) []byte {
		data, _ := os.ReadFile(path)
		return data
	}
	wav, flac := read(source), read(convert(t, source, ".flac", "flac -s -T LOOPSTART=100 -T LOOPLENGTH=50 IN -o OUT"))
	unsized := func(size string) []byte {
		return slices.Concat(wav[:4], []byte(size), wav[8:40], []byte(size), wav[44:])
	}
	smpl := little.AppendUint32(append([]byte("smpl\x3c\x00\x00\x00"), make([]byte, 28)...), 1)
	smpl = append(little.AppendUint32(little.AppendUint32(append(smpl, make([]byte, 12)...), 100), 149), make([]byte, 8)...)
	for name, data := range map[string][]byte{
		"piped":      unsized("\xff\xff\xff\xff"),
		"unfinished": unsized("\x00\x00\x00\x00"),
		"loop wav":   slices.Concat(wav, smpl),
		"loop flac":  slices.Concat([]byte("ID3\x04\x00\x00\x00\x00\x01\x00"), bytes.Repeat([]byte{0xff}, 128), flac, []byte("TAG"), make([]byte, 125)),
	} {
		f, got, err := decodeAll(data, math.MaxInt)
		if err != nil || !slices.Equal(got, want) || strings.HasPrefix(name, "loop") && (f.LoopStart != 100 || f.LoopEnd != 150) {
			t.Errorf("%s: %d frames of %d, %+v, %v", name, len(got), len(want), f, err)
		}
	}
}

// The Vorbis decoder must not lean on guard, which is for the libraries.
func FuzzDamagedFiles(f *testing.F) {
	short := convert(f, music(f), ".wav", "sox IN OUT trim 0 0.1")
	random := geom.NewRand(2)
	for _, encode := range [][2]string{
		{".ogg", "oggenc -Q -q 0 IN -o OUT"}, {".opus", "opusenc --quiet IN OUT"}, {".flac", "flac -s --no-padding IN -o OUT"},
		{".mp3", "lame --quiet --resample 22.05 IN OUT"}, {".wav", "sox IN -e ms-adpcm OUT"},
	} {
		data, _ := os.ReadFile(convert(f, short, encode[0], encode[1]))
		f.Add(data)
		for range 60 {
			damaged := slices.Clone(data)
			damaged[random.IntN(len(data))] ^= 1 << random.IntN(8)
			f.Add(damaged)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, frames, err := decodeAll(data, 100_000)
		if err != nil && strings.Contains(err.Error(), "runtime error") && bytes.Contains(data[:min(len(data), 40)], []byte("vorbis")) {
			t.Fatal(err)
		}
		for _, frame := range frames {
			if !(math.Abs(float64(frame[0]))+math.Abs(float64(frame[1])) <= 32) {
				t.Fatalf("a frame is %v", frame)
			}
		}
	})
}
