//go:build linux

package netplay_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/takt3d/takt/internal/test/testenv"
)

// internet is a network namespace with a server's address, and homes that are each behind a router of their own.
type internet struct {
	t     *testing.T
	name  string
	homes int
}

// serverIP exists only in a test's own namespaces, which have no way out.
const serverIP = "198.51.100.1"

var namespaces atomic.Int32

func shell(t *testing.T, format string, args ...any) {
	t.Helper()
	if out, err := exec.Command("sh", "-ec", fmt.Sprintf(format, args...)).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", fmt.Sprintf(format, args...), err, out)
	}
}

func newNamespace(t *testing.T) string {
	name := fmt.Sprintf("takt-%d-%d", os.Getpid(), namespaces.Add(1))
	shell(t, "ip netns add %s; ip -n %[1]s link set lo up; ip netns exec %[1]s sh -c 'echo 1 >/proc/sys/net/ipv4/ip_forward'", name)
	t.Cleanup(func() { shell(t, "ip netns delete %s", name) })
	return name
}

// isolated reports whether the test is in a namespace that has only loopback. If not, it runs the test again in one.
func isolated(t *testing.T) bool {
	if os.Getenv(programsVariable) != "" {
		return true
	}
	testenv.Tool(t, "ip")
	if out, err := exec.Command("unshare", "--net", "true").CombinedOutput(); err != nil {
		t.Skipf("it needs root, for a network namespace: %v: %s", err, out)
	}
	cmd := exec.CommandContext(t.Context(), "ip", "netns", "exec", newNamespace(t),
		os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$", fmt.Sprint("-match-ticks=", *matchTicks))
	cmd.Env = append(os.Environ(), programsVariable+"="+programs)
	out, err := cmd.CombinedOutput()
	switch {
	case err != nil:
		t.Fatalf("%v\n%s", err, out)
	case !strings.Contains(string(out), "--- PASS"):
		t.Skipf("%s", out)
	}
	return false
}

func newInternet(t *testing.T) *internet {
	n := &internet{t: t, name: newNamespace(t)}
	shell(t, "ip -n %s address add %s/32 dev lo", n.name, serverIP)
	return n
}

// The rules of a router. A plain masquerade keeps a socket's port for every peer, as most home routers do.
const (
	ordinary   = `chain out { type nat hook postrouting priority 100; oifname "wan" masquerade; }`
	symmetric  = `chain out { type nat hook postrouting priority 100; oifname "wan" masquerade fully-random; }`
	withoutUDP = ordinary + `; chain through { type filter hook forward priority 0; meta l4proto udp drop; }`
)

// home returns the namespace of a new machine.
func (n *internet) home(rules string) string {
	n.homes++
	router, machine := newNamespace(n.t), newNamespace(n.t)
	shell(n.t, `
		ip -n %[1]s link add name home%[4]d type veth peer name wan netns %[2]s
		ip -n %[2]s link add name lan type veth peer name eth netns %[3]s
		up() { ip -n $1 address add $3 dev $2; ip -n $1 link set $2 up; }
		up %[1]s home%[4]d 203.0.113.%[5]d/30; up %[2]s wan 203.0.113.%[6]d/30
		up %[2]s lan 192.168.%[4]d.1/24; up %[3]s eth 192.168.%[4]d.2/24
		ip -n %[2]s route add default via 203.0.113.%[5]d
		ip -n %[3]s route add default via 192.168.%[4]d.1
		ip netns exec %[2]s nft 'table ip router { %[7]s; chain own { type filter hook input priority 0; iifname "wan" drop; }; }'`,
		n.name, router, machine, n.homes, 4*n.homes+1, 4*n.homes+2, rules)
	return machine
}

// move takes the latest home's machine off the network for a second, and brings it back with another address.
func (n *internet) move(machine string) {
	shell(n.t, "ip -n %s address flush dev eth", machine)
	time.Sleep(time.Second)
	shell(n.t, "ip -n %s address add 192.168.%d.3/24 dev eth; ip -n %[1]s route add default via 192.168.%[2]d.1", machine, n.homes)
}

func TestPlayersMeetThroughNATs(t *testing.T) {
	game := build(t)
	testenv.Tool(t, "ip")
	testenv.Tool(t, "nft")
	if out, err := exec.Command("unshare", "--net", "nft", "table ip t { chain c { type nat hook postrouting priority 100; masquerade; }; }").CombinedOutput(); err != nil {
		t.Skipf("it needs root, and a kernel with nftables: %v: %s", err, out)
	}
	in := func(namespace string) string { return "ip netns exec " + namespace + " " + game }
	meet := func(rules, route string, never ...string) func(t *testing.T) {
		return func(t *testing.T) {
			n := newInternet(t)
			start(t, in(n.name), "--relay", serverIP+":7478").must("relaying")
			host, join := hostOn(t, in(n.home(rules)), "ws://"+serverIP+":7478/room")
			away := n.home(rules)
			guest := start(t, in(away), join...)
			guest.must("^route " + route)
			host.must("^route " + route)
			guest.playsOn(2)
			if route == "direct" {
				n.move(away)
				guest.must("^route WebSocket")
				guest.must("^route direct")
				guest.playsOn(2)
			}
			for _, other := range never {
				if strings.Contains(guest.output.String(), "route "+other) {
					t.Errorf("it got through by %s:\n%s", other, &guest.output)
				}
			}
		}
	}
	together(t, map[string]func(t *testing.T){
		"ordinary":    meet(ordinary, "direct"),
		"symmetric":   meet(symmetric, "TURN", "direct"),
		"without UDP": meet(withoutUDP, "WebSocket", "direct", "TURN"),
		"direct QUIC from a changed address": func(t *testing.T) {
			n := newInternet(t)
			away := n.home(symmetric)
			_, join := hostOn(t, in(n.name), serverIP+":7477")
			guest := start(t, in(away), join...)
			guest.playsOn(2)
			n.move(away)
			guest.playsOn(2)
			guest.playsOn(2)
			guest.playsOn(2) // for longer than a link takes to time out
		},
	})
}
