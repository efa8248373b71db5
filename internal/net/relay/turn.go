package relay

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net"
	"strings"
	"sync"

	"github.com/pion/logging"
	"github.com/pion/turn/v5"

	"github.com/takt3d/takt/internal/net/relaywire"
)

const realm = "takt"

// turnServer answers STUN and TURN on one UDP port. Its allocations are not sockets: each is a
// port in a range that belongs to one room, and can reach only the others in that range. So it
// needs no more open ports, and can send nothing to anyone outside a room.
type turnServer struct {
	server  *turn.Server
	port    int
	ip      net.IP // of allocations
	key     string
	metrics *metrics
	ranges  sync.Map // of *portRange, by its id
}

func startTURN(address string, m *metrics) (*turnServer, error) {
	conn, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, err
	}
	local := conn.LocalAddr().(*net.UDPAddr)
	t := &turnServer{port: local.Port, ip: local.IP.To4(), key: rand.Text(), metrics: m}
	if t.ip == nil || t.ip.IsUnspecified() {
		// Peers also try an allocation's address directly. RFC 5737 keeps this one from ever being anyone's.
		t.ip = net.IPv4(192, 0, 2, 1).To4()
	}
	t.server, err = turn.NewServer(turn.ServerConfig{
		Realm: realm, AuthHandler: t.authenticate,
		// Anyone can send it rubbish, which must not fill a log.
		LoggerFactory:     &logging.DefaultLoggerFactory{Writer: io.Discard, DefaultLogLevel: logging.LogLevelDisabled},
		PacketConnConfigs: []turn.PacketConnConfig{{PacketConn: conn, RelayAddressGenerator: t}},
	})
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return t, nil
}

func (t *turnServer) close() error { return t.server.Close() }

func (t *turnServer) openRange() *portRange {
	r := &portRange{id: rand.Text(), ports: map[int]*allocation{}, metrics: t.metrics}
	t.ranges.Store(r.id, r)
	return r
}

func (t *turnServer) closeRange(r *portRange) {
	t.ranges.Delete(r.id)
	r.close()
}

func (t *turnServer) rangeOf(user string) *portRange {
	id, _, _ := strings.Cut(user, "-")
	found, _ := t.ranges.Load(id)
	r, _ := found.(*portRange)
	return r
}

// credentials are good for as long as the room lasts.
func (t *turnServer) credentials(r *portRange, m relaywire.Member) (user, password string) {
	user = r.id + "-" + m.String()
	return user, t.password(user)
}

func (t *turnServer) password(user string) string {
	mac := hmac.New(sha256.New, []byte(t.key))
	mac.Write([]byte(user))
	return hex.EncodeToString(mac.Sum(nil))
}

func (t *turnServer) authenticate(request *turn.RequestAttributes) (user string, key []byte, ok bool) {
	user = request.Username
	return user, turn.GenerateAuthKey(user, realm, t.password(user)), t.rangeOf(user) != nil
}

// Validate implements turn.RelayAddressGenerator.
func (*turnServer) Validate() error { return nil }

// AllocatePacketConn implements turn.RelayAddressGenerator.
func (t *turnServer) AllocatePacketConn(config turn.AllocateListenerConfig) (net.PacketConn, net.Addr, error) {
	r := t.rangeOf(config.UserID)
	if r == nil {
		return nil, nil, errors.New("the room has closed")
	}
	ip := t.ip
	if config.Network == "udp6" {
		ip = net.ParseIP("2001:db8::1") // reserved likewise, by RFC 3849
	}
	a, err := r.allocate(ip)
	if err != nil {
		return nil, nil, err
	}
	return a, a.address, nil
}

var errOnlyUDP = errors.New("only UDP is relayed")

// AllocateListener implements turn.RelayAddressGenerator.
func (*turnServer) AllocateListener(turn.AllocateListenerConfig) (net.Listener, net.Addr, error) {
	return nil, nil, errOnlyUDP
}

// AllocateConn implements turn.RelayAddressGenerator.
func (*turnServer) AllocateConn(turn.AllocateConnConfig) (net.Conn, error) { return nil, errOnlyUDP }
