package textfile

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	for _, saved := range []string{
		"{é😀", "\ufeff{é😀", "\xff\xfe{\x00\xe9\x00\x3d\xd8\x00\xde", "{\x00\xe9\x00\x3d\xd8\x00\xde\n",
		"\xfe\xff\x00{\x00\xe9\xd8\x3d\xde\x00", "\x00{\x00\xe9\xd8\x3d\xde\x00",
	} {
		if got := string(ToUTF8([]byte(saved))); got != "{é😀" {
			t.Errorf("%q reads as %q", saved, got)
		}
	}
}

func TestOnlyTheCROfACRLFIsDropped(t *testing.T) {
	text := strings.Repeat("a\r\nb\n\rc", 2000) + "\r"
	for _, source := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
		if got, err := io.ReadAll(WithLF(source)); err != nil || string(got) != strings.ReplaceAll(text, "\r\n", "\n") {
			t.Errorf("got %.30q, %v", got, err)
		}
	}
}
