package transport

import (
	"errors"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/takt3d/takt/netplay/internal/match"
)

// relay passes packets between a host and one client, but for the host's next one once lose is set.
func relay(t *testing.T, host string, lose *atomic.Bool) (address string) {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	to, err := net.ResolveUDPAddr("udp", host)
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		var client net.Addr
		buffer := make([]byte, 2048)
		for n, from, err := conn.ReadFrom(buffer); err == nil; n, from, err = conn.ReadFrom(buffer) {
			if from.String() != host {
				client = from
				_, _ = conn.WriteTo(buffer[:n], to)
			} else if !lose.Swap(false) {
				_, _ = conn.WriteTo(buffer[:n], client)
			}
		}
	}()
	return conn.LocalAddr().String()
}

func TestAFarewellSurvivesLoss(t *testing.T) {
	host, err := Listen("127.0.0.1:0", "secret", Faults{})
	if err != nil {
		t.Fatal(err)
	}
	var lose atomic.Bool
	client, link, err := Dial(relay(t, host.Address(), &lose), "secret", Faults{})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	// QUIC's own timeouts end these waits if all else fails.
	for greeted := false; !greeted && link.Err() == nil; time.Sleep(time.Millisecond) {
		if guest := host.Accept(); guest != nil {
			guest.SendReliable([]byte("hello"))
		}
		_, greeted = link.Receive()
	}
	lose.Store(true)
	host.Close()
	for link.Err() == nil {
		time.Sleep(time.Millisecond)
	}
	if closed, ok := errors.AsType[*match.Closed](link.Err()); !ok || closed.Reason != "" {
		t.Errorf("the link ended with: %v", link.Err())
	}
}
