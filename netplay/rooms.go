package netplay

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/takt3d/takt/internal/net/relaywire"
	"github.com/takt3d/takt/netplay/internal/match"
	"github.com/takt3d/takt/netplay/internal/room"
	"github.com/takt3d/takt/netplay/internal/wire"
)

// Room is a public match.
type Room struct {
	Host           string // the name of its host's player
	Players, Seats int
	Link           string // for [JoinOptions.Address]
}

// roomList is the latest answer of the relay, and the request for the next.
type roomList struct {
	rooms   []Room
	err     error
	asked   time.Time
	pending chan roomList
}

// PublicRooms returns up to 50 of this game's public matches, on the relay that it names. It never waits:
// call it on each frame that shows them, and it asks the relay again every few seconds.
func (s *Session) PublicRooms() ([]Room, error) {
	const interval = 3 * time.Second
	l := &s.rooms
	if len(l.pending) > 0 {
		*l = <-l.pending
	}
	if l.pending != nil || time.Since(l.asked) < interval {
		return l.rooms, l.err
	}
	if s.relay() == "" {
		return nil, errors.New("this game names no relay")
	}
	relay, err := s.relayURL()
	if err != nil {
		return nil, err
	}
	answer, game := make(chan roomList, 1), s.listedGame()
	l.pending = answer
	go func() {
		listings, err := room.List(context.Background(), relay, game)
		var rooms []Room
		for _, listing := range listings {
			if relaywire.RoomName.MatchString(listing.Room) {
				link := linkTo("", destination{room: relay.JoinPath(listing.Room), secret: listing.Secret})
				rooms = append(rooms, Room{wire.PlayerName(listing.Host), listing.Players, listing.Seats, link})
			}
		}
		answer <- roomList{rooms: rooms, err: err, asked: time.Now()}
	}()
	return l.rooms, l.err
}

// listedGame keeps games, and their revisions, out of each other's lists.
func (s *Session) listedGame() string {
	return fmt.Sprintf("%.20s %d", s.loop.Config.Title, s.loop.Config.Revision)
}

// publish keeps a public match's line in the list true.
func (s *Session) publish(h *match.Host) {
	if !s.hosted.Public {
		return
	}
	var listing relaywire.Listing
	if !s.Locked {
		listing = relaywire.Listing{Secret: s.place.secret, Game: s.listedGame(), Host: h.Name, Seats: s.hosted.MaxPlayers}
		for _, p := range h.Roster() {
			if p.Seat != Spectator {
				listing.Players++
			}
		}
	}
	s.endpoint.Room.Publish(listing)
}
