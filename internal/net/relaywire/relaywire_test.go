package relaywire

import (
	"bytes"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"
)

func samples() [][]byte {
	lead, listing := Lead{Host: MemberOf("a token of some length"), Term: 2, Absent: true}, Listing{"room", "secret", "Game 1", "Ann", 2, 4}
	frames := [][]byte{Packet(7, []byte("data"))}
	for _, c := range []Control{
		{Hello: &Hello{"a token of some length", make([]byte, 32), true, &lead}}, {List: new("Game 1")}, {Claim: new(3)}, {Listing: &listing},
		{Welcome: &Welcome{lead, 7478, "user", "password"}}, {Lead: &lead}, {Rooms: &[]Listing{listing}}, {Refused: NoRoom},
	} {
		frames = append(frames, c.Encode())
	}
	return frames
}

func TestVersion1IsReadAndWrittenAsItWas(t *testing.T) {
	text, err := os.ReadFile("testdata/frames-v1.txt")
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	for i, frame := range samples() {
		if err != nil || len(lines) <= i || strings.TrimSpace(lines[i]) != strconv.Quote(string(frame)) {
			t.Errorf("line %d should be %q", i+1, frame)
		}
		if _, err := Decode(frame); err != nil {
			t.Errorf("%q: %v", frame, err)
		}
	}
}

func FuzzAFrameThatIsReadIsWrittenTheSame(f *testing.F) {
	for _, frame := range samples() {
		f.Add(frame)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		frame, err := Decode(data)
		switch {
		case err != nil:
		case frame.Packet != nil && !bytes.Equal(Packet(frame.Peer, frame.Packet), data):
			t.Errorf("the packet became %+v", frame)
		case frame.Control != nil:
			if again, err := Decode(frame.Control.Encode()); err != nil || !reflect.DeepEqual(again, frame) {
				t.Errorf("%+v became %+v: %v", frame.Control, again.Control, err)
			}
		}
	})
}
