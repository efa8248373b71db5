package wire

import (
	"bytes"
	"encoding/hex"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/takt3d/takt/internal/record/inputframe"
)

func encode(p *Packet) []byte {
	b, previous := p.AppendHead(nil), (*inputframe.Tick)(nil)
	for i := range p.Ticks {
		b, previous = AppendTick(b, &p.Ticks[i], previous), &p.Ticks[i]
	}
	return b
}

func sample() (*Packet, []Control) {
	tick := func(look float32, commands string) (t inputframe.Tick) {
		t.Present = 0b101
		t.Players[2].Controls = []inputframe.Control{{ID: 7, Held: true, Presses: 1}, {ID: 9, Value: look, Relative: true}}
		if commands != "" {
			t.Players[0].Commands = inputframe.AppendCommand(nil, 3, []byte(commands))
		}
		return t
	}
	return &Packet{Ack: 300, Lead: -2, FirstHash: 298, Hashes: []uint32{1, 0xdeadbeef}, First: 297,
			Ticks: []inputframe.Tick{tick(0.5, ""), tick(0.5, ""), tick(-1, "go"), tick(0.1, "")}},
		[]Control{
			{Hello: &Hello{Build{1, 1001, "Game", 2, "abc", 3, 4}, true, 5, ""}}, {Ready: new(true)}, {Loaded: new(uint64(6))},
			{Desync: new(uint64(500))}, {Welcome: &Welcome{Spectator, 7, 2, 0}}, {Roster: &[]Peer{{Ready: true}}},
			{State: &State{[]byte("save"), []byte("evidence")}},
		}
}

// fixture returns the messages of sample as version 1 sent them, one to a line.
func fixture(t testing.TB) (messages [][]byte) {
	text, err := os.ReadFile("testdata/messages-v1.hex")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.FieldsSeq(string(text)) {
		message, err := hex.DecodeString(line)
		if err != nil {
			t.Fatal(err)
		}
		messages = append(messages, message)
	}
	return messages
}

func TestVersion1IsReadAndWrittenAsItWas(t *testing.T) {
	messages := fixture(t)
	packet, controls := sample()
	var got Packet
	if err := got.Decode(messages[0]); err != nil || !reflect.DeepEqual(&got, packet) || !bytes.Equal(encode(packet), messages[0]) {
		t.Errorf("packet: %+v, %v", got, err)
	}
	for i, want := range controls {
		if got, err := DecodeControl(messages[i+1]); err != nil || !reflect.DeepEqual(got, want) || !bytes.Equal(want.Encode(), messages[i+1]) {
			t.Errorf("control %d: %+v, %v", i, got, err)
		}
	}
}

// What a host accepts it passes on, so every peer must read the same from it.
func FuzzWhatDecodesSurvivesBeingPassedOn(f *testing.F) {
	for _, message := range fixture(f) {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		_, _ = DecodeControl(message) // it may fail, and must not crash
		var first, second Packet
		if first.Decode(message) != nil {
			return
		}
		if err := second.Decode(encode(&first)); err != nil || len(first.Ticks) != len(second.Ticks) {
			t.Fatal(err)
		}
		for i := range first.Ticks {
			if !bytes.Equal(first.Ticks[i].Append(nil), second.Ticks[i].Append(nil)) {
				t.Errorf("tick %d changed", i)
			}
		}
	})
}
