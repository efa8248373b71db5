package transport

import (
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"math/big"
	"strings"

	"github.com/quic-go/quic-go"
)

// A host's certificate is made on the spot and proves nothing. Instead each side
// shows that it knows the match's secret, by a MAC of keying material exported
// from this TLS connection, which someone in the middle cannot pass on to another.

const protocol = "takt"

// NewSecret returns a secret of 100 random bits that is easy to read out.
func NewSecret() string {
	text := strings.ToLower(rand.Text())
	return text[:4] + "-" + text[4:8] + "-" + text[8:12] + "-" + text[12:16] + "-" + text[16:20]
}

// stretch slows down the guessing of a weak secret from a proof that a false host was given.
func stretch(secret string) []byte {
	key, err := pbkdf2.Key(sha256.New, strings.TrimSpace(secret), []byte("takt netplay secret"), 20_000, sha256.Size)
	if err != nil {
		panic(err) // these lengths are valid, even in FIPS mode
	}
	return key
}

// ticket is what a relay knows a room's members by. Neither the secret nor the key can be worked out from it.
func ticket(key []byte, room string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte("takt relay ticket " + room))
	return mac.Sum(nil)
}

func proof(conn *quic.Conn, key []byte, role string) ([]byte, error) {
	state := conn.ConnectionState().TLS
	material, err := state.ExportKeyingMaterial("EXPORTER-takt-netplay", []byte(role), sha256.Size)
	mac := hmac.New(sha256.New, key)
	mac.Write(material)
	return mac.Sum(nil), err
}

func prove(conn *quic.Conn, to io.Writer, key []byte, role string) error {
	mine, err := proof(conn, key, role)
	if err == nil {
		_, err = to.Write(mine)
	}
	return err
}

var errSecret = errors.New("the secret is wrong")

func verify(conn *quic.Conn, from io.Reader, key []byte, role string) error {
	want, err := proof(conn, key, role)
	got := make([]byte, len(want))
	if err == nil {
		_, err = io.ReadFull(from, got)
	}
	if err == nil && !hmac.Equal(got, want) {
		return errSecret
	}
	return err
}

func hostTLS() (*tls.Config, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{SerialNumber: big.NewInt(1)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	return &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}},
		NextProtos:   []string{protocol}, SessionTicketsDisabled: true,
	}, err
}

func clientTLS() *tls.Config {
	return &tls.Config{InsecureSkipVerify: true, ServerName: protocol, NextProtos: []string{protocol}}
}
