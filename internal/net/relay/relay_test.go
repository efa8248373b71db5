package relay

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/pion/turn/v5"

	"github.com/takt3d/takt/internal/net/relaywire"
)

func started(t testing.TB, config Config) *Server {
	config.Listen = "127.0.0.1:0"
	s, err := Start(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

type client struct {
	t      testing.TB
	socket *websocket.Conn
	hello  relaywire.Hello
	id     relaywire.Member
	answer *relaywire.Control
}

func connect(t testing.TB, address, room string) (*client, error) {
	socket, _, err := websocket.Dial(t.Context(), "ws://"+address+"/"+room, &websocket.DialOptions{Subprotocols: []string{relaywire.Protocol}})
	if err == nil {
		t.Cleanup(func() { _ = socket.CloseNow() })
	}
	return &client{t: t, socket: socket}, err
}

func greet(t testing.TB, address, room string, first relaywire.Control) *client {
	t.Helper()
	c, err := connect(t, address, room)
	if err != nil {
		t.Fatal(err)
	}
	if first.Hello != nil {
		c.hello, c.id = *first.Hello, relaywire.MemberOf(first.Hello.Token)
	}
	c.send(first.Encode())
	c.answer = c.next().Control
	return c
}

func enter(t testing.TB, address, room, secret string, create bool) *client {
	t.Helper()
	ticket := sha256.Sum256([]byte(secret))
	return greet(t, address, room, relaywire.Control{Hello: &relaywire.Hello{Token: rand.Text(), Ticket: ticket[:], Create: create}})
}

func (c *client) send(frame []byte) {
	if err := c.socket.Write(c.t.Context(), websocket.MessageBinary, frame); err != nil {
		c.t.Error(err)
	}
}

func (c *client) read() (relaywire.Frame, error) {
	ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
	defer cancel()
	_, data, err := c.socket.Read(ctx)
	if err != nil {
		return relaywire.Frame{}, err
	}
	return relaywire.Decode(data)
}

func (c *client) next() relaywire.Frame {
	c.t.Helper()
	frame, err := c.read()
	if err != nil {
		c.t.Fatal(err)
	}
	return frame
}

// settle returns once the relay has dealt with all that was sent, and fails if it had anything to say.
func (c *client) settle() {
	c.t.Helper()
	c.send(nil)
	if frame := c.next(); frame.Control != nil || frame.Packet != nil {
		c.t.Fatalf("it was sent %+v, %+v", frame, frame.Control)
	}
}

func (c *client) reaches(other *client) {
	c.t.Helper()
	c.send(relaywire.Packet(other.id, []byte("hello")))
	if frame := other.next(); frame.Peer != c.id || string(frame.Packet) != "hello" {
		c.t.Fatalf("it arrived as %+v", frame)
	}
}

func get(t *testing.T, address, path string) (int, string) {
	response, err := http.Get("http://" + address + path)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(body)
}

func TestPacketsStayInTheirRoom(t *testing.T) {
	at := started(t, Config{}).Address()
	host, guest, outsider := enter(t, at, "a", "s", true), enter(t, at, "a", "s", false), enter(t, at, "b", "s", true)
	outsider.send(relaywire.Packet(host.id, []byte("from outside")))
	outsider.settle()
	guest.reaches(host)
	host.reaches(guest)
	if _, metrics := get(t, at, "/metrics"); !strings.Contains(metrics, "takt_relay_rooms 2\n") || !strings.Contains(metrics, "takt_relay_members 3\n") ||
		!strings.Contains(metrics, "takt_relay_dropped_packets_total 1\n") {
		t.Error(metrics)
	}
}

func TestEachLimitIsNamed(t *testing.T) {
	at := started(t, Config{MaxRooms: 1, MaxPerAddress: 1000}).Address()
	for i := range maxMembers {
		enter(t, at, "a", "s", i == 0)
	}
	for want, c := range map[string]*client{
		"secret is wrong":  enter(t, at, "a", "guess", false),
		"is taken":         enter(t, at, "a", "s", true),
		"32 members":       enter(t, at, "a", "s", false),
		"no such room":     enter(t, at, "b", "s", false),
		"limit of 1 rooms": enter(t, at, "b", "s", true),
		"64 letters":       enter(t, at, strings.Repeat("b", 65), "s", true),
	} {
		if !strings.Contains(c.answer.Refused, want) {
			t.Errorf("got %+v, not %q", c.answer, want)
		}
	}
}

func TestNoHelloLeavesAnEmptyRoomBehind(t *testing.T) {
	s := started(t, Config{})
	for i, lead := range []*relaywire.Lead{nil, {Host: 1, Term: 5}} {
		for _, create := range []bool{false, true} {
			hello := &relaywire.Hello{Token: rand.Text(), Ticket: make([]byte, sha256.Size), Create: create, Lead: lead}
			before := s.Rooms()
			c := greet(t, s.Address(), fmt.Sprint(create, "-", i), relaywire.Control{Hello: hello})
			if made := s.Rooms() > before; made != (c.answer.Welcome != nil) {
				t.Errorf("%+v gets %+v, and a room: %v", hello, c.answer, made)
			}
		}
	}
}

func TestAnAddressHasOnlySoManyConnections(t *testing.T) {
	at := started(t, Config{MaxPerAddress: 2}).Address()
	host, guest := enter(t, at, "a", "s", true), enter(t, at, "a", "s", false)
	if _, err := connect(t, at, "a"); err == nil || !strings.Contains(err.Error(), "429") {
		t.Errorf("a third connection gets %v", err)
	}
	host.reaches(guest)
	r := httptest.NewRequest("GET", "/", nil)
	r.Header.Set("X-Forwarded-For", "10.0.0.1, 2001:db8::5")
	if plain, proxied := callerOf(r, false).String(), callerOf(r, true).String(); plain != "192.0.2.1/32" || proxied != "2001:db8::/64" {
		t.Errorf("the caller is %s, and behind a proxy %s", plain, proxied)
	}
}

func TestAFloodOrRubbishHarmsNobodyElse(t *testing.T) {
	at := started(t, Config{}).Address()
	host, guest := enter(t, at, "a", "s", true), enter(t, at, "a", "s", false)
	flooder, deaf := enter(t, at, "b", "s", true), enter(t, at, "b", "s", false)
	ctx, stop := context.WithCancel(t.Context())
	var flood sync.WaitGroup
	flood.Go(func() {
		for frame := relaywire.Packet(deaf.id, make([]byte, relaywire.MaxPacket)); flooder.socket.Write(ctx, websocket.MessageBinary, frame) == nil; {
		}
	})
	for _, rubbish := range [][]byte{[]byte("Cnot JSON"), make([]byte, relaywire.MaxToRelay+1)} {
		sender := enter(t, at, "a", "s", false)
		sender.send(rubbish)
		if frame, err := sender.read(); err == nil {
			t.Errorf("after rubbish it was sent %+v", frame)
		}
	}
	for range 500 {
		host.reaches(guest)
		guest.reaches(host)
	}
	stop()
	flood.Wait()
}

func TestOnlyARoomWithoutItsHostCanBeClaimed(t *testing.T) {
	s := started(t, Config{})
	at := s.Address()
	host, first, second := enter(t, at, "a", "s", true), enter(t, at, "a", "s", false), enter(t, at, "a", "s", false)
	listed := func() []relaywire.Listing {
		return *greet(t, at, "", relaywire.Control{List: new("Game")}).answer.Rooms
	}
	host.send(relaywire.Control{Listing: &relaywire.Listing{Game: "Game", Secret: "s", Room: "another"}}.Encode())
	second.send(relaywire.Control{Listing: &relaywire.Listing{}}.Encode())
	second.settle()
	host.settle()
	claim := relaywire.Control{Claim: new(2)}.Encode()
	first.send(claim)
	first.settle()
	if rooms := listed(); len(rooms) != 1 || rooms[0].Room != "a" {
		t.Errorf("the list is %+v", rooms)
	}
	_ = host.socket.CloseNow()
	if lead := first.next().Control.Lead; !lead.Absent || !second.next().Control.Lead.Absent || len(listed()) > 0 {
		t.Fatalf("after the host went, the lead is %+v", lead)
	}
	first.send(claim)
	want := relaywire.Lead{Host: first.id, Term: 2}
	if lead := *second.next().Control.Lead; lead != want {
		t.Fatalf("the lead is %+v", lead)
	}
	second.send(claim)
	second.settle()

	// A relay that has been restarted gets the room back from any of its members.
	second.hello.Lead = &want
	if again := greet(t, started(t, Config{}).Address(), "a", relaywire.Control{Hello: &second.hello}); again.answer.Welcome.Lead != want {
		t.Errorf("the lead is %+v", again.answer.Welcome.Lead)
	}
}

func TestDrainingKeepsTheRoomsThatAreOpen(t *testing.T) {
	s := started(t, Config{})
	at := s.Address()
	host := enter(t, at, "a", "s", true)
	drained := make(chan struct{})
	go func() {
		s.Drain(t.Context())
		close(drained)
	}()
	for status := 0; status != http.StatusServiceUnavailable; {
		status, _ = get(t, at, "/healthz")
	}
	guest := enter(t, at, "a", "s", false)
	guest.reaches(host)
	if refused := enter(t, at, "b", "s", true).answer.Refused; !strings.Contains(refused, "shutting down") {
		t.Errorf("a new room gets %q", refused)
	}
	_, _ = host.socket.CloseNow(), guest.socket.CloseNow()
	<-drained
}

func listenUDP(t testing.TB) net.PacketConn {
	conn, err := net.ListenPacket("udp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func allocate(t testing.TB, welcome relaywire.Welcome) (net.PacketConn, error) {
	address := fmt.Sprint("127.0.0.1:", welcome.Port)
	c, err := turn.NewClient(&turn.ClientConfig{TURNServerAddr: address, Conn: listenUDP(t), Username: welcome.User, Password: welcome.Password})
	if err != nil {
		return nil, err
	}
	t.Cleanup(c.Close)
	if err := c.Listen(); err != nil {
		return nil, err
	}
	return c.Allocate()
}

func TestTURNCarriesPacketsOnlyWithinARoom(t *testing.T) {
	at := started(t, Config{}).Address()
	var relayed []net.PacketConn
	for i, room := range []string{"a", "a", "b"} {
		welcome := *enter(t, at, room, "s", i != 1).answer.Welcome
		conn, err := allocate(t, welcome)
		if err != nil {
			t.Fatal(err)
		}
		relayed, welcome.Password = append(relayed, conn), "guess"
		if _, err := allocate(t, welcome); err == nil {
			t.Error("a wrong password gets an allocation")
		}
	}
	host, guest, outsider, bystander := relayed[0], relayed[1], relayed[2], listenUDP(t)
	send := func(from net.PacketConn, text string, to net.PacketConn) {
		if _, err := from.WriteTo([]byte(text), to.LocalAddr()); err != nil {
			t.Fatal(err)
		}
	}
	receive := func(conn net.PacketConn) string {
		buffer := make([]byte, 100)
		_ = conn.SetReadDeadline(time.Now().Add(time.Minute))
		n, _, _ := conn.ReadFrom(buffer)
		return string(buffer[:n])
	}
	send(guest, "opens the way back", bystander)
	send(outsider, "from another room", guest)
	send(host, "from the host", guest)
	if got := receive(guest); got != "from the host" {
		t.Errorf("the guest got %q", got)
	}
	send(bystander, "the first", bystander)
	if got := receive(bystander); got != "the first" {
		t.Errorf("a socket outside the room got %q", got)
	}
}
