package netplay

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/takt3d/takt/internal/net/relaywire"
	"github.com/takt3d/takt/netplay/internal/transport"
)

// destination is where a match is: a relay's room, or else a UDP address.
type destination struct {
	room   *url.URL
	direct string
	secret string
}

func (d destination) String() string {
	if d.room != nil {
		return d.room.String()
	}
	return d.direct
}

// codeForm matches a made-up room and a made-up secret, without their hyphens.
var codeForm = regexp.MustCompile(`^([a-z2-7]{6})([a-z2-7]{4})([a-z2-7]{4})([a-z2-7]{4})([a-z2-7]{4})([a-z2-7]{4})$`)

// nearCode matches a code with a slip in it, which must not be looked up as a host's name: that would send out most of a secret.
var nearCode = regexp.MustCompile(`^[a-z0-9]{20,32}$`)

// asTyped forgives what a code goes through when it is read out: case, spacing, and digits for the letters that look like them.
var asTyped = strings.NewReplacer("-", "", " ", "", "–", "", "0", "o", "1", "l", "8", "b")

// parseDestination reads a link, a code or an address. The secret that either of the first two holds comes before the one given.
func parseDestination(text, secret, relay string) (d destination, err error) {
	text, d.secret = strings.TrimSpace(text), secret
	typed := asTyped.Replace(strings.ToLower(text))
	if parts := codeForm.FindStringSubmatch(typed); parts != nil && secret == "" {
		if relay == "" {
			return d, errors.New("a code needs a relay, and this game names none; use the link, or pass --net-relay")
		}
		text, d.secret = strings.TrimSuffix(relay, "/")+"/"+parts[1], strings.Join(parts[2:], "-")
	} else if nearCode.MatchString(typed) && secret == "" && relay != "" {
		return d, errors.New("that code has a slip in it; a code is 6 letters or digits, and then five groups of 4")
	}
	if !strings.Contains(text, "://") {
		d.direct = text
		return d, nil
	}
	link, err := url.Parse(text)
	if err != nil {
		return d, fmt.Errorf("that link cannot be read: %w", errors.Unwrap(err)) // without the link, which may hold a secret
	}
	fragment, _ := url.ParseQuery(link.EscapedFragment()) // what it can read will do
	d.secret = cmp.Or(fragment.Get("secret"), d.secret)
	if inner, err := url.Parse(link.Query().Get("join")); err == nil && inner.Host != "" {
		link = inner // it is a page's
	}
	if link.Scheme != "ws" && link.Scheme != "wss" || link.Hostname() == "" {
		return d, errors.New("a relay's address starts with ws:// or wss://, as in wss://example.com/room")
	}
	link.Fragment, link.RawFragment, d.room = "", "", link
	if name := d.roomName(); name != "" && (!relaywire.RoomName.MatchString(name) || strings.Trim(name, ".") == "") {
		return d, fmt.Errorf("the room's name, %.70q, must be up to 64 letters, digits, hyphens and underscores", name)
	}
	return d, nil
}

// roomName is "" for a relay's own address.
func (d destination) roomName() string {
	_, name := path.Split(d.room.Path)
	return name
}

func (s *Session) relay() string { return strings.TrimSpace(cmp.Or(s.flags.relay, s.Relay)) }

// relayURL returns the relay that the game names, ending in a slash.
func (s *Session) relayURL() (*url.URL, error) {
	d, err := parseDestination(strings.TrimSuffix(s.relay(), "/")+"/", "-", "")
	if err == nil && d.room == nil {
		err = fmt.Errorf("the relay's address, %q, must start with ws:// or wss://", s.relay())
	}
	return d.room, err
}

func (s *Session) placeToHost(o HostOptions) (d destination, err error) {
	d, err = parseDestination(o.Address, cmp.Or(o.Secret, transport.NewSecret()), "")
	if o.Address == "" && s.relay() != "" {
		d.room, err = s.relayURL()
	}
	switch {
	case err != nil:
	case d.room == nil && o.Public:
		err = errors.New("a public match needs a relay to list it")
	case o.Public && len(d.secret) > relaywire.MaxText:
		err = fmt.Errorf("a public match's secret is at most %d bytes", relaywire.MaxText)
	case d.room != nil && d.roomName() == "":
		d.room = d.room.JoinPath(strings.ToLower(rand.Text()[:6]))
	}
	return d, err
}

// Link returns all that a friend needs to join through a relay, secret included: a page's
// address if [Session.Page] is known. It is "" offline, and in a match without a relay.
func (s *Session) Link() string {
	if s.match == nil || s.place.room == nil {
		return ""
	}
	return linkTo(cmp.Or(s.flags.page, s.Page, ownPage()), s.place)
}

func linkTo(page string, d destination) string {
	link := d.String()
	if page != "" {
		page, _, _ = strings.Cut(strings.TrimSpace(page), "#")
		separator := "?"
		if strings.Contains(page, "?") {
			separator = "&"
		}
		// A query may hold these as they are, which keeps the link readable.
		link = page + separator + "join=" + strings.NewReplacer("%3A", ":", "%2F", "/").Replace(url.QueryEscape(link))
	}
	return link + "#secret=" + url.QueryEscape(d.secret)
}

// Code returns a form of the link that can be read out and typed. It is "" unless
// the room and the secret were made up, on the relay that the game names.
func (s *Session) Code() string {
	if s.match == nil || s.place.room == nil {
		return ""
	}
	code := s.place.roomName() + "-" + s.place.secret
	if d, err := parseDestination(code, "", s.relay()); err != nil || d.String() != s.place.String() || d.secret != s.place.secret {
		return ""
	}
	return code
}
