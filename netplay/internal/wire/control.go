package wire

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/fxamacker/cbor/v2"
)

// Control is a message on the reliable stream. One field is set.
type Control struct {
	// From a client.
	Hello  *Hello  `cbor:"hello,omitempty"`
	Ready  *bool   `cbor:"ready,omitempty"`
	Loaded *uint64 `cbor:"loaded,omitempty"` // the tick of the state that it has taken in
	Desync *uint64 `cbor:"desync,omitempty"` // the tick after which its hash differs

	// From the host.
	Welcome *Welcome `cbor:"welcome,omitempty"`
	Roster  *[]Peer  `cbor:"roster,omitempty"`
	State   *State   `cbor:"state,omitempty"`
}

// Hello asks to join.
type Hello struct {
	Build    Build  `cbor:"build"`
	Spectate bool   `cbor:"spectate,omitempty"`
	Token    uint64 `cbor:"token,omitempty"` // of an earlier Welcome, to get that seat back
	Name     string `cbor:"name,omitempty"`
}

// Build is what peers must have in common. An empty Source or Assets is not compared.
type Build struct {
	Protocol int    `cbor:"protocol"`
	Engine   int    `cbor:"engine"`
	Game     string `cbor:"game"`
	Revision int    `cbor:"revision"`
	Source   string `cbor:"source"`  // the commit
	Systems  uint64 `cbor:"systems"` // a hash of the fixedUpdate stage
	Assets   uint64 `cbor:"assets"`
}

// Mismatch returns why a guest's build cannot play with the host's, or "".
func (host Build) Mismatch(guest Build) string {
	switch {
	case host.Protocol != guest.Protocol:
		return fmt.Sprintf("the host speaks protocol %d, and this build %d", host.Protocol, guest.Protocol)
	case host.Engine != guest.Engine:
		return fmt.Sprintf("the host has engine revision %d, and this build %d", host.Engine, guest.Engine)
	case host.Game != guest.Game:
		return fmt.Sprintf("the host plays %.60q, and this is %.60q", host.Game, guest.Game)
	case host.Revision != guest.Revision:
		return fmt.Sprintf("the host has game revision %d, and this build %d", host.Revision, guest.Revision)
	case host.Source != guest.Source && host.Source != "" && guest.Source != "":
		return fmt.Sprintf("the host was built from commit %.12q, and this from %.12q", host.Source, guest.Source)
	case host.Systems != guest.Systems:
		return "the host's build has other fixedUpdate systems; compare them with --systems"
	case host.Assets != guest.Assets && host.Assets != 0 && guest.Assets != 0:
		return "the host has other assets"
	}
	return ""
}

// Spectator is the seat of a peer who does not play.
const Spectator = -1

// Welcome lets a client in.
type Welcome struct {
	Seat  int    `cbor:"seat"`
	Token uint64 `cbor:"token"`
	Mode  int    `cbor:"mode"`
	Seats int    `cbor:"seats,omitempty"` // how many players the match takes
}

// Peer is a line of the roster.
type Peer struct {
	Seat  int    `cbor:"seat"`
	Ready bool   `cbor:"ready"`
	Name  string `cbor:"name,omitempty"`
	Ping  int    `cbor:"ping,omitempty"` // milliseconds, to the host and back
	// Key is the hash of the seat's token, by which the next host knows its player.
	Key uint64 `cbor:"key,omitempty"`
	// Host marks the host's own seat, if another player may take over from it.
	Host bool `cbor:"host,omitempty"`
}

// State starts a client off, or puts it right.
type State struct {
	Save []byte `cbor:"save"`
	// Evidence, in answer to Desync, is the host's save of the tick in question, if it still has it.
	Evidence []byte `cbor:"evidence,omitempty"`
}

// The options are valid, so there is no error.
var controlDecoder, _ = cbor.DecOptions{MaxNestedLevels: 4, MaxArrayElements: 64, MaxMapPairs: 16}.DecMode()

// Encode returns c as a message.
func (c Control) Encode() []byte {
	data, _ := cbor.Marshal(c) // these types always marshal
	return append([]byte{KindControl}, data...)
}

// DecodeControl reads a message.
func DecodeControl(message []byte) (c Control, err error) {
	if len(message) == 0 || message[0] != KindControl || controlDecoder.Unmarshal(message[1:], &c) != nil {
		return Control{}, ErrMalformed
	}
	return c, nil
}

// Printable makes a peer's words safe to show.
func Printable(text string) string {
	return fmt.Sprintf("%.200s", strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return '?'
	}, text))
}

// PlayerName makes a name safe to show, and at most 24 characters long.
func PlayerName(name string) string { return fmt.Sprintf("%.24s", Printable(strings.TrimSpace(name))) }
