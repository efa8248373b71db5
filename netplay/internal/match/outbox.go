package match

import (
	"cmp"
	"time"

	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/netplay/internal/wire"
)

const (
	// copies is how many packets in a row carry each tick, so that losing some costs no round trip.
	copies = 3
	// maxDatagrams bounds one burst.
	maxDatagrams = 8
	sendLog      = 128 // about four seconds of sends
)

// outbox sends a stream of ticks to one peer.
type outbox struct {
	link      Link
	acked     uint64
	large     [history]uint64 // tick + 1, of those too large for a datagram, which go once by the stream
	roundTrip time.Duration   // smoothed
	quickest  time.Duration   // of all round trips; 0 before the first
	sends     [sendLog]struct {
		at  time.Duration
		end uint64
	}
	count            int
	nextSend, resent time.Duration
	buffer           []byte
}

func (o *outbox) start(link Link, from uint64) {
	*o = outbox{link: link, acked: from, roundTrip: max(o.roundTrip, 100*time.Millisecond), buffer: o.buffer}
}

func (o *outbox) acknowledge(now time.Duration, ack uint64) {
	if ack <= o.acked {
		return
	}
	// The round trip is timed from the first send of the newest tick acknowledged.
	for i := max(o.count-sendLog, 0); i < o.count; i++ {
		if s := o.sends[i%sendLog]; s.end >= ack {
			took := min(now-s.at, time.Second)
			o.roundTrip, o.quickest = o.roundTrip+(took-o.roundTrip)/8, min(cmp.Or(o.quickest, took), took)
			break
		}
	}
	o.acked = ack
}

// endBefore returns how far the stream had been sent by some time.
func (o *outbox) endBefore(at time.Duration) uint64 {
	for i := o.count - 1; i >= max(o.count-sendLog, 0); i-- {
		if s := o.sends[i%sendLog]; s.at <= at {
			return s.end
		}
	}
	return 0
}

func (o *outbox) due(now time.Duration) bool { return now >= o.nextSend }

// send sends the newest ticks before end, and again any that have gone unacknowledged too long.
func (o *outbox) send(now time.Duration, head *wire.Packet, ticks *ring, end uint64) {
	// Slightly early is on time, or frames of half the interval would often miss it.
	o.nextSend = max(o.nextSend+sendInterval, now+sendInterval*3/4)
	from := o.acked
	if o.count >= copies {
		from = max(from, o.sends[(o.count-copies)%sendLog].end)
	}
	if overdue := min(o.endBefore(now-o.roundTrip*5/4-sendInterval), from); overdue > o.acked && now-o.resent > o.roundTrip/2 {
		o.resent = now
		o.burst(head, ticks, o.acked, overdue)
	}
	o.burst(head, ticks, min(from, end), end)
	s := &o.sends[o.count%sendLog]
	s.at, s.end, o.count = now, end, o.count+1
}

func (o *outbox) burst(head *wire.Packet, ticks *ring, from, end uint64) {
	for sent := 0; sent == 0 || from < end && sent < maxDatagrams; sent++ {
		head.First = from
		o.buffer = head.AppendHead(o.buffer[:0])
		var previous *inputframe.Tick
		for ; from < min(end, head.First+wire.MaxTicks) && ticks.get(from) != nil; from++ {
			longer := wire.AppendTick(o.buffer, ticks.get(from), previous)
			if len(longer) <= wire.MaxDatagram {
				o.buffer, previous = longer, ticks.get(from)
				continue
			}
			if previous == nil {
				o.sendLarge(from, longer)
				from++
			}
			break
		}
		o.link.Send(o.buffer)
	}
}

func (o *outbox) sendLarge(tick uint64, packet []byte) {
	if o.large[tick%history] != tick+1 {
		o.large[tick%history] = tick + 1
		o.link.SendReliable(append([]byte(nil), packet...))
	}
}
