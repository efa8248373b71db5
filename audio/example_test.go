package audio_test

import (
	"fmt"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/audio"
	"github.com/takt3d/takt/ecs"
)

func ExamplePlay() {
	type Scored struct{}
	app := takt.New()
	app.Use(audio.Plugin)
	// A tick sends an event, and update plays the sound: so a rollback never repeats it.
	app.FixedUpdate(func(w *ecs.World) { ecs.Send(w, Scored{}) }, ecs.Every(60))
	app.Update(func(w *ecs.World) {
		for range ecs.Events[Scored](w) {
			audio.Play(w, audio.Sound{Path: "sounds/coin.wav"})
		}
	})
	app.Main()
}

func ExampleSetVolume() {
	app := takt.New()
	app.Use(audio.Plugin)
	app.Setup(func(w *ecs.World) {
		audio.SetVolume(w, audio.Music, 0.4)
		fmt.Println(audio.Volume(w, audio.Music), audio.Volume(w, audio.Effects))
	})
	if err := app.Run("--headless", "--ticks", "1"); err != nil {
		panic(err)
	}
	// Output: 0.4 1
}
