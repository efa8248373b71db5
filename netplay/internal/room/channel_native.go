//go:build !js

package room

import (
	"errors"
	"io"
	"net"
	"time"

	"github.com/pion/ice/v4"
	"github.com/pion/logging"
	"github.com/pion/webrtc/v4"
)

// channel is a WebRTC data channel that is unordered and unreliable, as UDP is.
type channel struct {
	peer   *webrtc.PeerConnection
	data   *webrtc.DataChannel
	signal func(signal)
}

func newChannel(config channelConfig) (*channel, error) {
	var settings webrtc.SettingEngine
	settings.LoggerFactory = &logging.DefaultLoggerFactory{Writer: io.Discard, DefaultLogLevel: logging.LogLevelDisabled}
	// A browser that hides its address behind an mDNS name still shows it by calling this side's.
	settings.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	settings.SetNetworkTypes([]webrtc.NetworkType{webrtc.NetworkTypeUDP4, webrtc.NetworkTypeUDP6})
	// QUIC above this does the pacing. Left to itself, SCTP would answer a loss by holding input back for a second or more.
	settings.SetSCTPMinCwnd(maxBuffered)
	settings.SetSCTPRTOMax(500 * time.Millisecond)
	if config.loopback {
		settings.SetIncludeLoopbackCandidate(true)
		settings.SetIPFilter(net.IP.IsLoopback)
		settings.SetRemoteIPFilter(net.IP.IsLoopback)
	}
	var servers []webrtc.ICEServer
	if config.server != "" {
		servers = []webrtc.ICEServer{{URLs: config.urls(), Username: config.user, Credential: config.password}}
	}
	peer, err := webrtc.NewAPI(webrtc.WithSettingEngine(settings)).NewPeerConnection(webrtc.Configuration{ICEServers: servers})
	if err != nil {
		return nil, err
	}
	data, err := peer.CreateDataChannel("takt", &webrtc.DataChannelInit{
		Ordered: new(false), MaxRetransmits: new(uint16(0)), Negotiated: new(true), ID: new(uint16(0)),
	})
	if err != nil {
		return nil, errors.Join(err, peer.Close())
	}
	data.OnMessage(func(message webrtc.DataChannelMessage) { config.receive(message.Data) })
	peer.OnICECandidate(func(candidate *webrtc.ICECandidate) {
		if candidate != nil {
			config.signal(signal{Candidate: candidate.ToJSON().Candidate})
		}
	})
	return &channel{peer, data, config.signal}, nil
}

// describe signals the answer to an offer, or an offer if there is none.
func (c *channel) describe(offer string) (err error) {
	var ours webrtc.SessionDescription
	if offer == "" {
		ours, err = c.peer.CreateOffer(nil)
	} else {
		err = c.peer.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.SDPTypeOffer, SDP: offer})
		if err == nil {
			ours, err = c.peer.CreateAnswer(nil)
		}
	}
	if err != nil {
		return err
	}
	c.signal(description(ours.SDP, offer))
	return c.peer.SetLocalDescription(ours)
}

func (c *channel) accept(answer string) error {
	return c.peer.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.SDPTypeAnswer, SDP: answer})
}

func (c *channel) addCandidate(candidate string) error {
	return c.peer.AddICECandidate(webrtc.ICECandidateInit{Candidate: candidate})
}

func (c *channel) send(data []byte) {
	if c.data.BufferedAmount() < maxBuffered {
		_ = c.data.Send(data) // a failure is one more loss
	}
}

func (c *channel) route() string {
	pair, err := c.peer.SCTP().Transport().ICETransport().GetSelectedCandidatePair()
	switch {
	case err != nil || pair == nil:
		return routeWebRTC
	case pair.Local.Typ == webrtc.ICECandidateTypeRelay || pair.Remote.Typ == webrtc.ICECandidateTypeRelay:
		return RouteTURN
	}
	return RouteDirect
}

func (c *channel) close() { _ = c.peer.Close() } // nothing is left to tell
