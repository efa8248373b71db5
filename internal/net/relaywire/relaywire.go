// Package relaywire is what players and a relay say over a WebSocket. docs/formats.md specifies it.
package relaywire

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"
)

// Protocol is the WebSocket's subprotocol, and so the version.
const Protocol = "takt-relay-1"

// Limits of the protocol.
const (
	MaxPacket = 1500
	// MaxToRelay and MaxFromRelay bound a frame.
	MaxToRelay   = 2 << 10
	MaxFromRelay = 128 << 10
	// MaxListed is how many rooms a list holds.
	MaxListed = 50
	// MaxText bounds each string of a Listing, in bytes.
	MaxText = 100
	// Heartbeat is how often a member sends an empty frame, which the relay echoes.
	Heartbeat = 800 * time.Millisecond
)

// The first byte of a frame.
const (
	kindPacket  = 'P'
	kindControl = 'C'
)

// RoomName matches the name of a room.
var RoomName = regexp.MustCompile(`^[A-Za-z0-9_.~-]{1,64}$`)

// Member is someone in a room. It is a net.Addr, which stays the same when their real one changes.
type Member uint64

// MemberOf returns who the holder of a token is.
func MemberOf(token string) Member {
	sum := sha256.Sum256([]byte(token))
	return Member(binary.LittleEndian.Uint64(sum[:]))
}

// Network implements net.Addr.
func (Member) Network() string  { return "room" }
func (m Member) String() string { return fmt.Sprintf("%016x", uint64(m)) }

// Control is a message between a member and the relay. One field is set.
type Control struct {
	// From a player. The first is Hello or List.
	Hello *Hello  `json:"hello,omitempty"`
	List  *string `json:"list,omitempty"`  // asks for a game's public rooms
	Claim *int    `json:"claim,omitempty"` // asks to be the host of this term
	// Listing, from the host, makes the room public, or private again if it has no Secret.
	Listing *Listing `json:"listing,omitempty"`

	// From the relay.
	Welcome *Welcome   `json:"welcome,omitempty"`
	Lead    *Lead      `json:"lead,omitempty"`
	Rooms   *[]Listing `json:"rooms,omitempty"`
	Refused string     `json:"refused,omitempty"`
}

// NoRoom is the refusal of a room that does not exist.
const NoRoom = "there is no such room; check the code, and that its host is still there"

// Hello asks to enter the room that the URL's last element names.
type Hello struct {
	// Token is made up by the member, and kept through reconnections.
	Token string `json:"token"`
	// Ticket is a hash of the room's secret. It must be the one that the room was made with.
	Ticket []byte `json:"ticket"`
	// Create asks for a new room, as its host.
	Create bool `json:"create,omitempty"`
	// Lead, from a member who reconnects, brings the room back if the relay has lost it.
	Lead *Lead `json:"lead,omitempty"`
}

// Lead says who hosts a room. Term counts its hosts, from 1.
type Lead struct {
	Host   Member `json:"host,string"`
	Term   int    `json:"term"`
	Absent bool   `json:"absent,omitempty"`
}

// Welcome lets a member in.
type Welcome struct {
	Lead Lead `json:"lead"`
	// Port is that of STUN and TURN, over UDP on the relay's own host name; 0 if there is none.
	Port     int    `json:"port"`
	User     string `json:"user"`
	Password string `json:"password"`
}

// Listing is a public room.
type Listing struct {
	Room    string `json:"room"`
	Secret  string `json:"secret"`
	Game    string `json:"game"`
	Host    string `json:"host"` // the player's name
	Players int    `json:"players"`
	Seats   int    `json:"seats"`
}

// Encode returns c as a frame.
func (c Control) Encode() []byte {
	data, _ := json.Marshal(c) // these types always marshal
	return append([]byte{kindControl}, data...)
}

// Packet returns a frame that carries data to a member. The relay replaces that member by the sender.
func Packet(peer Member, data []byte) []byte {
	frame := append(make([]byte, 0, packetHead+len(data)), kindPacket)
	return append(binary.LittleEndian.AppendUint64(frame, uint64(peer)), data...)
}

const packetHead = 1 + 8

// Frame is a heartbeat if it is zero, and otherwise a packet or a control message.
type Frame struct {
	Peer    Member
	Packet  []byte
	Control *Control
}

// ErrMalformed reports a frame that no peer of this version writes.
var ErrMalformed = errors.New("a malformed message")

// Decode reads a frame. A packet shares its bytes.
func Decode(frame []byte) (Frame, error) {
	switch {
	case len(frame) == 0:
		return Frame{}, nil
	case frame[0] == kindPacket && len(frame) > packetHead && len(frame) <= packetHead+MaxPacket:
		return Frame{Peer: Member(binary.LittleEndian.Uint64(frame[1:])), Packet: frame[packetHead:]}, nil
	case frame[0] == kindControl:
		c := new(Control)
		if json.Unmarshal(frame[1:], c) == nil && c.valid() {
			return Frame{Control: c}, nil
		}
	}
	return Frame{}, ErrMalformed
}

func (c *Control) valid() bool {
	if h := c.Hello; h != nil && (len(h.Token) < 16 || len(h.Ticket) != sha256.Size || h.Lead != nil && h.Lead.Term < 1) {
		return false
	}
	if c.Rooms != nil && (len(*c.Rooms) > MaxListed || slices.ContainsFunc(*c.Rooms, func(l Listing) bool { return !l.valid() })) {
		return false
	}
	return c.Listing == nil || c.Listing.valid()
}

func (l *Listing) valid() bool {
	return max(len(l.Room), len(l.Secret), len(l.Game), len(l.Host)) <= MaxText
}
