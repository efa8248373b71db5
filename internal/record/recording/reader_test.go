package recording

import (
	"bytes"
	"errors"
	"testing"

	"github.com/takt3d/takt/ecs"
)

func TestEveryCutIsToldFromEveryFlippedByte(t *testing.T) {
	whole, err := Marshal(ecs.NewWorld())
	if err != nil {
		t.Fatal(err)
	}
	fault := func(data []byte) error {
		f, err := Parse("f", data)
		if err != nil {
			return err
		}
		return f.Damage
	}
	for at := range whole {
		if err := fault(whole[:at]); !errors.Is(err, ErrCutShort) {
			t.Errorf("cut at byte %d: %v", at, err)
		}
		flipped := bytes.Clone(whole)
		flipped[at] ^= 0x40
		if err := fault(flipped); err == nil || errors.Is(err, ErrCutShort) {
			t.Errorf("flipped at byte %d: %v", at, err)
		}
	}
}

func TestAGameIsKnownByItsTitleOrItsPackage(t *testing.T) {
	game := Header{Game: "Ships 1.0", Program: "example.com/ships"}
	for other, same := range map[*Header]bool{
		{Game: "Ships 1.1", Program: "example.com/ships"}: true,
		{Game: "Ships 1.0", Program: "example.org/ships"}: true,
		{Game: "Cars", Program: "example.com/cars"}:       false,
		{Game: "Cars"}: false,
	} {
		if game.SameGame(other) != same {
			t.Errorf("%+v: want %v", *other, same)
		}
	}
}
