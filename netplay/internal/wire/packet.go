// Package wire encodes what netplay sends, and trusts nothing that it decodes.
// docs/formats.md specifies it.
package wire

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/internal/record/inputframe"
)

// Version is the protocol's. Peers must agree on it.
const Version = 1

// Limits of a message.
const (
	// MaxDatagram fits the smallest path that QUIC allows.
	MaxDatagram = 1100
	// MaxFromClient and MaxFromHost bound a reliable message.
	MaxFromClient = 32 << 10
	MaxFromHost   = 256 << 20

	MaxTicks  = 128 // in one packet
	MaxHashes = 128
	maxTick   = 1 << 53
)

// The first byte of a message.
const (
	KindPacket  = 'P'
	KindControl = 'C'
)

// ErrMalformed reports a message that no peer of this version writes.
var ErrMalformed = errors.New("a malformed message")

// Packet carries a run of inputs: a client's own, as player 0, or the host's confirmed ones.
type Packet struct {
	// Ack is the first tick that the sender still lacks of the receiver's.
	Ack uint64
	// Lead, from the host, is how many ticks before they were needed the client's inputs have arrived.
	Lead int64
	// Hashes, from the host, are the low halves of the hashes after FirstHash ticks, and so on.
	FirstHash uint64
	Hashes    []uint32

	First uint64
	Ticks []inputframe.Tick
}

// AppendHead appends all of p but its ticks, which [AppendTick] then adds.
func (p *Packet) AppendHead(b []byte) []byte {
	b = binary.AppendVarint(binary.AppendUvarint(append(b, KindPacket), p.Ack), p.Lead)
	b = binary.AppendUvarint(b, uint64(len(p.Hashes)))
	if len(p.Hashes) > 0 {
		b = binary.AppendUvarint(b, p.FirstHash)
	}
	for _, hash := range p.Hashes {
		b = binary.LittleEndian.AppendUint32(b, hash)
	}
	return binary.AppendUvarint(b, p.First)
}

// How a player's frame is written, given their frame on the tick before.
const (
	formWhole     = iota
	formRepeat    // the same controls, and no commands
	formNewValues // the same but for some values: a mask of them follows, then the high half of each
)

var noInput inputframe.Tick

// AppendTick appends a tick. Previous is the one before it in the same packet, or nil.
func AppendTick(b []byte, t, previous *inputframe.Tick) []byte {
	if previous == nil {
		previous = &noInput
	}
	b = append(b, t.Present)
	for player, f := range t.Each() {
		old := previous.Players[player].Controls
		mask, alike := changedValues(f.Controls, old)
		switch {
		case !alike || len(f.Commands) > 0:
			b = f.Append(append(b, formWhole))
		case mask == 0:
			b = append(b, formRepeat)
		default:
			b = binary.AppendUvarint(append(b, formNewValues), mask)
			for i, c := range f.Controls {
				if mask>>i&1 == 1 {
					b = binary.LittleEndian.AppendUint16(b, uint16(math.Float32bits(c.Value)>>16))
				}
			}
		}
	}
	return b
}

// Coarsen rounds a frame's values to eight significant bits, which is finer than a
// hand can aim in one tick, so that each takes two bytes.
func Coarsen(f *inputframe.Frame) {
	for i := range f.Controls {
		c := &f.Controls[i]
		if rounded := math.Float32frombits((math.Float32bits(c.Value) + 0x8000) &^ 0xffff); rounded != 0 && geom.IsFinite(float64(rounded)) {
			c.Value = rounded
		}
	}
}

func changedValues(now, old []inputframe.Control) (mask uint64, alike bool) {
	if len(now) != len(old) || len(now) > 64 {
		return 0, false
	}
	for i, c := range now {
		if c.Value != old[i].Value {
			mask |= 1 << i
			if math.Float32bits(c.Value)&0xffff != 0 {
				return 0, false
			}
		}
		c.Value = old[i].Value
		if c != old[i] {
			return 0, false
		}
	}
	return mask, true
}

// Decode reads a message into p, reusing its memory.
func (p *Packet) Decode(message []byte) error {
	if len(message) == 0 || message[0] != KindPacket {
		return ErrMalformed
	}
	d := value.Decoder{Bytes: message[1:]}
	p.Ack = d.Uint()
	zigzag := d.Uint()
	p.Lead, p.FirstHash, p.Hashes, p.Ticks = int64(zigzag>>1)^-int64(zigzag&1), 0, p.Hashes[:0], p.Ticks[:0]
	if n := d.Count(4); n > MaxHashes {
		return ErrMalformed
	} else if n > 0 {
		p.FirstHash = d.Uint()
		for word := range slices.Chunk(d.Take(4*n), 4) {
			p.Hashes = append(p.Hashes, binary.LittleEndian.Uint32(word))
		}
	}
	for p.First = d.Uint(); len(d.Bytes) > 0 && len(p.Ticks) < MaxTicks; {
		n, previous := len(p.Ticks), &noInput
		p.Ticks = slices.Grow(p.Ticks, 1)[:n+1]
		if n > 0 {
			previous = &p.Ticks[n-1]
		}
		decodeTick(&d, &p.Ticks[n], previous)
	}
	if d.Err != nil || len(d.Bytes) > 0 || max(p.Ack, p.First, p.FirstHash) > maxTick {
		return ErrMalformed
	}
	return nil
}

func decodeTick(d *value.Decoder, t, previous *inputframe.Tick) {
	t.Reset()
	t.Present = d.Take(1)[0]
	for player, f := range t.Each() {
		switch form := d.Uint(); form {
		case formWhole:
			f.Decode(d)
		case formRepeat, formNewValues:
			f.Controls = append(f.Controls, previous.Players[player].Controls...)
			if form == formNewValues {
				decodeValues(d, f.Controls)
			}
		default:
			d.Fail(ErrMalformed)
		}
	}
}

func decodeValues(d *value.Decoder, controls []inputframe.Control) {
	for i, mask := 0, d.Uint(); mask>>i != 0; i++ {
		if mask>>i&1 == 0 {
			continue
		}
		word := d.Take(2)
		if word == nil || i >= len(controls) {
			d.Fail(ErrMalformed)
			return
		}
		controls[i].Value = math.Float32frombits(uint32(binary.LittleEndian.Uint16(word)) << 16)
		if controls[i].Value == 0 {
			controls[i].Value = 0 // and not -0, which would not be passed on
		} else if !geom.IsFinite(float64(controls[i].Value)) {
			d.Fail(ErrMalformed)
		}
	}
}
