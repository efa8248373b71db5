package relay

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/takt3d/takt/internal/net/relaywire"
)

// asRelay, in the environment, makes the test binary a relay, whose memory is then its own.
const asRelay = "TAKT_TEST_AS_RELAY"

func TestMain(m *testing.M) {
	if os.Getenv(asRelay) == "" {
		os.Exit(m.Run())
	}
	s, err := Start(Config{Listen: "127.0.0.1:0", MaxPerAddress: 1 << 20})
	if err != nil {
		panic(err)
	}
	fmt.Println(s.Address())
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func metric(b *testing.B, address, name string) float64 {
	response, err := http.Get("http://" + address + "/metrics")
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	value, _ := strconv.ParseFloat(string(regexp.MustCompile(`(?m)^` + name + ` (.*)$`).FindSubmatch(text)[1]), 64)
	return value
}

// BenchmarkThousandRooms has two members in each room. In some share of the rooms both send all their play
// by the WebSocket, 30 packets a second; the rest have met, and send only heartbeats. Run it with -benchtime 1x.
func BenchmarkThousandRooms(b *testing.B) {
	const rooms, length, packetSize = 1000, 10 * time.Second, 200
	for _, playing := range []int{100, 300} {
		b.Run(fmt.Sprint("relayed=", playing), func(b *testing.B) {
			relay := exec.CommandContext(b.Context(), os.Args[0])
			relay.Env = append(os.Environ(), asRelay+"=1")
			keep, _ := relay.StdinPipe()
			defer keep.Close()
			out, _ := relay.StdoutPipe()
			if err := relay.Start(); err != nil {
				b.Fatal(err)
			}
			at, _ := bufio.NewReader(out).ReadString('\n')
			at = strings.TrimSpace(at)
			empty := metric(b, at, "process_resident_memory_bytes")
			var members []*client
			for i := range 2 * rooms {
				members = append(members, enter(b, at, strconv.Itoa(i/2), "s", i%2 == 0))
			}
			cpu, start := metric(b, at, "process_cpu_seconds_total"), time.Now()
			delays := make([][]time.Duration, len(members))
			var all sync.WaitGroup
			for i, c := range members {
				interval, frame := relaywire.Heartbeat, []byte(nil)
				if i < 2*playing {
					interval, frame = time.Second/30, relaywire.Packet(members[i^1].id, make([]byte, packetSize))
				}
				count := int(length / interval)
				all.Go(func() {
					for n := range count {
						time.Sleep(time.Until(start.Add(interval*time.Duration(n) + interval*time.Duration(i%199)/199)))
						if frame != nil {
							binary.LittleEndian.PutUint64(frame[len(frame)-8:], uint64(time.Since(start)))
						}
						c.send(frame)
					}
				})
				all.Go(func() {
					for range count {
						got, err := c.read()
						if err != nil {
							b.Error("a packet was lost:", err)
							return
						}
						if got.Packet != nil {
							delays[i] = append(delays[i], time.Since(start)-time.Duration(binary.LittleEndian.Uint64(got.Packet[packetSize-8:])))
						}
					}
				})
			}
			all.Wait()
			sorted := slices.Sorted(slices.Values(slices.Concat(delays...)))
			b.ReportMetric((metric(b, at, "process_cpu_seconds_total")-cpu)/time.Since(start).Seconds(), "cores")
			b.ReportMetric((metric(b, at, "process_resident_memory_bytes")-empty)/rooms/1000, "KB/room")
			b.ReportMetric(sorted[len(sorted)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(sorted[len(sorted)*99/100].Seconds()*1000, "p99-ms")
		})
	}
}
