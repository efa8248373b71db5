package relay

import (
	"crypto/subtle"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/takt3d/takt/internal/net/relaywire"
)

// room lasts while anyone is in it.
type room struct {
	name   string
	ticket []byte
	ports  *portRange
	// listing is guarded by the server's mutex, and the rest by the room's, which is taken second.
	listing relaywire.Listing

	mutex     sync.Mutex
	members   map[relaywire.Member]*member
	lead      relaywire.Lead
	hostHeard time.Time
}

// refusal is why a connection is not let in: a label for the metrics, and words for the player.
type refusal struct{ label, words string }

func (s *Server) enter(name string, hello *relaywire.Hello, m *member) (*room, *refusal) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	r := s.rooms[name]
	switch {
	case r == nil && !hello.Create && hello.Lead == nil:
		return nil, &refusal{"no room", relaywire.NoRoom}
	case r == nil && s.draining:
		return nil, &refusal{"draining", errDraining.Error()}
	case r == nil && len(s.rooms) >= s.config.MaxRooms:
		return nil, &refusal{"rooms", fmt.Sprintf("the relay has its limit of %d rooms", s.config.MaxRooms)}
	case r == nil:
		r = &room{name: name, ticket: hello.Ticket, ports: s.turn.openRange(), members: map[relaywire.Member]*member{}, hostHeard: time.Now()}
		r.lead = relaywire.Lead{Host: m.id, Term: 1}
		if !hello.Create { // so its maker is never refused below, which would leave it empty for ever
			r.lead = *hello.Lead
		}
		r.lead.Absent, s.rooms[name] = false, r
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	old := r.members[m.id]
	switch {
	case hello.Create && r.lead.Host != m.id:
		return nil, &refusal{"taken", "that room is taken; choose another name"}
	case subtle.ConstantTimeCompare(hello.Ticket, r.ticket) != 1:
		return nil, &refusal{"secret", "the secret is wrong"}
	case old == nil && len(r.members) >= maxMembers:
		return nil, &refusal{"members", fmt.Sprintf("the room has its limit of %d members", maxMembers)}
	case old != nil:
		old.cancel()
	default:
		s.metrics.members.Inc()
	}
	if m.id == r.lead.Host && r.lead.Absent {
		r.setLead(relaywire.Lead{Host: m.id, Term: r.lead.Term})
	}
	r.members[m.id] = m
	user, password := s.turn.credentials(r.ports, m.id)
	m.send(relaywire.Control{Welcome: &relaywire.Welcome{Lead: r.lead, Port: s.turn.port, User: user, Password: password}}.Encode())
	return r, nil
}

func (s *Server) leave(r *room, m *member) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.members[m.id] != m {
		return // they have connected again
	}
	delete(r.members, m.id)
	s.metrics.members.Dec()
	if m.id == r.lead.Host {
		s.unlist(r)
		r.setLead(relaywire.Lead{Host: m.id, Term: r.lead.Term, Absent: true})
	}
	if len(r.members) == 0 {
		s.turn.closeRange(r.ports)
		delete(s.rooms, r.name)
	}
}

func (r *room) setLead(lead relaywire.Lead) {
	r.lead, r.hostHeard = lead, time.Now()
	frame := relaywire.Control{Lead: &lead}.Encode()
	for _, m := range r.members {
		if !m.send(frame) {
			m.cancel() // so that they connect again, and hear it then
		}
	}
}

// pass notes that a member is alive, and reports whether their packet, if any, is on its way.
func (r *room) pass(from *member, frame relaywire.Frame) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if from.id == r.lead.Host {
		r.hostHeard = time.Now()
	}
	to := r.members[frame.Peer]
	// The queue has as much room again for the relay's own messages.
	return frame.Packet != nil && to != nil && len(to.outgoing) < queued && to.send(relaywire.Packet(from.id, frame.Packet))
}

// claim gives a term to the first who asks for it, unless the host is still there.
func (s *Server) claim(r *room, m *member, term int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if term == r.lead.Term+1 && (r.lead.Absent || time.Since(r.hostHeard) > hostTimeout) {
		s.unlist(r)
		r.setLead(relaywire.Lead{Host: m.id, Term: term})
	}
}

func (s *Server) list(r *room, m *member, listing relaywire.Listing) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.members[r.lead.Host] != m {
		return
	}
	s.unlist(r)
	if listing.Secret == "" {
		return
	}
	listing.Room = r.name
	r.listing = listing
	if s.public[listing.Game] == nil {
		s.public[listing.Game] = map[*room]bool{}
	}
	s.public[listing.Game][r] = true
}

func (s *Server) unlist(r *room) {
	game := r.listing.Game
	delete(s.public[game], r)
	if len(s.public[game]) == 0 {
		delete(s.public, game)
	}
	r.listing = relaywire.Listing{}
}

// listed returns a game's public rooms: all, or some at random if there are too many.
func (s *Server) listed(game string) []relaywire.Listing {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	rooms := []relaywire.Listing{}
	for r := range s.public[game] {
		if len(rooms) == relaywire.MaxListed {
			break
		}
		rooms = append(rooms, r.listing)
	}
	slices.SortFunc(rooms, func(a, b relaywire.Listing) int { return strings.Compare(a.Room, b.Room) })
	return rooms
}
