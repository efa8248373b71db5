package netplay

import (
	"strings"
	"testing"
)

func TestALinkOrCodeIsReadAsPeopleSendIt(t *testing.T) {
	const relay, room, secret = "wss://example.com/play", "wss://example.com/play/lobo23", "abcd-efgh-ijkl-mnop-qrst"
	for _, text := range []string{
		room + "#secret=" + secret,
		"  " + room + "#secret=" + secret + "\r\n",
		"https://example.org/game/?join=" + room + "#secret=" + secret,
		"https://example.org/?bot&join=wss%3A%2F%2Fexample.com%2Fplay%2Flobo23#secret=" + secret,
		"lobo23-" + secret,
		"L08023 ABCD EFGH IJK1 MN0P QRST",
	} {
		if d, err := parseDestination(text, "", relay); err != nil || d.String() != room || d.secret != secret {
			t.Errorf("%q gives %v with the secret %q, and %v", text, d, d.secret, err)
		}
	}
	for text, want := range map[string]string{
		"https://example.com/room#secret=hush": "starts with ws://",
		"ws://example.com/a b#secret=hush":     "letters, digits",
		"ws://exa mple.com/room#secret=hush":   "cannot be read",
		"lobo23-" + secret:                     "needs a relay",
	} {
		if _, err := parseDestination(text, "", ""); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q gives %v", text, err)
		}
	}
	for _, slip := range []string{"lobo2-" + secret, "lobo233-" + secret, "lobo29-" + secret, secret} {
		if d, err := parseDestination(slip, "", relay); err == nil || !strings.Contains(err.Error(), "slip") {
			t.Errorf("%q gives %+v, and %v", slip, d, err)
		}
	}
	for _, text := range []string{"192.0.2.7", "[::1]:7477", "example.com"} {
		if d, err := parseDestination(text, "s", relay); err != nil || d.direct != text {
			t.Errorf("%q gives %+v, and %v", text, d, err)
		}
	}
}

func FuzzALinkKeepsItsRoomAndSecret(f *testing.F) {
	f.Add("wss://example.com/room", "a secret & #more% ü")
	f.Add("ws://[::1]:7478/a/b?key=1&other", "s")
	f.Fuzz(func(t *testing.T, address, secret string) {
		d, err := parseDestination(address, secret, "wss://example.com")
		if err != nil || d.room == nil || d.room.Query().Has("join") {
			return
		}
		for _, page := range []string{"", "https://example.org/?x=1", "https://example.org/#play"} {
			if again, err := parseDestination(linkTo(page, d), "", ""); err != nil || again.room.Host != d.room.Host || again.roomName() != d.roomName() || again.secret != d.secret {
				t.Errorf("%s reads back as %v with %q: %v", linkTo(page, d), again, again.secret, err)
			}
		}
	})
}
