// Probe prints what a page gives a game, and does one thing for each of some keys.
package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/audio"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/prefs"
	"github.com/takt3d/takt/systems"
)

const markup = `<img src=x onerror="window.injected=1">`

type save struct {
	Count   int
	Padding []byte
}

type probe struct {
	app    *takt.App
	path   string
	save   save
	knock  audio.Voice
	screen string
}

func main() {
	p := &probe{app: takt.New(takt.Title(markup))}
	p.app.Use(audio.Plugin)
	p.app.Flags().String("join", "", "")
	p.app.Flags().String("host", "", "")
	p.app.Flags().String("secret", "", "")
	quiet := p.app.Flags().Bool("quiet", false, "print nothing in a frame, and hum")
	p.app.Setup(func(w *ecs.World) {
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(20, 1, 20))
		dir, err := prefs.Dir("probe")
		p.app.Fail(err)
		p.path = filepath.Join(dir, "save.json")
		_, err = prefs.Load(p.path, 1, &p.save)
		fmt.Printf("flags %q\nloaded %d %v\n", os.Args[1:], p.save.Count, err)
		if *quiet {
			p.app.Fail(audio.Load(w, "tone.wav"))
			w.SpawnVisual(systems.At(0, 0, 0), audio.Source{Sound: audio.Sound{Path: "tone.wav", Loop: true}})
		}
	})
	p.app.Update(func(w *ecs.World) {
		if !*quiet {
			p.update(w)
		}
	})
	p.app.Main()
}

func (p *probe) update(w *ecs.World) {
	d, screen := input.DevicesOf(w), ecs.Resource[systems.Screen](w)
	now := fmt.Sprintf("screen %dx%d at %v, full %v", screen.PixelWidth, screen.PixelHeight, screen.Scale, screen.Fullscreen)
	if now != p.screen {
		p.screen = now
		fmt.Println(now)
	}
	if p.knock != (audio.Voice{}) && !p.knock.Playing() {
		p.knock = audio.Voice{}
		fmt.Println("the sound has ended")
	}
	if loop.Of(p.app).Realtime && screen.PixelWidth == 0 && w.Tick()%30 == 0 {
		fmt.Println("ticking unseen, with a width of", screen.Width)
	}
	for _, e := range d.Events() {
		switch e.Kind {
		case input.Changed:
			fmt.Printf("%v %v\n", e.Source, e.Value)
		case input.CursorMoved:
			fmt.Printf("cursor %v %v\n", e.Cursor.X, e.Cursor.Y)
		case input.Typed:
			fmt.Printf("typed %c\n", e.Text)
		case input.FocusLost:
			fmt.Println("focus lost, W down:", d.Down(input.KeyW))
		}
		if e.Kind == input.Changed && e.Value == 1 {
			p.command(w, e.Source)
		}
	}
}

func (p *probe) command(w *ecs.World, key input.Source) {
	d, screen := input.DevicesOf(w), ecs.Resource[systems.Screen](w)
	switch key {
	case input.KeyC:
		d.CaptureCursor(!d.CursorCaptured())
	case input.KeyF:
		screen.Fullscreen = !screen.Fullscreen
	case input.KeyT:
		d.SetTyping(true)
	case input.KeyH:
		audio.Play(w, audio.Sound{Path: "tone.wav", Loop: true})
	case input.KeyK:
		p.knock = audio.Play(w, audio.Sound{Path: "tone.wav"})
	case input.KeyL:
		text, err := os.ReadFile("levels/two.txt")
		fmt.Printf("level %q %v\n", text, err)
	case input.KeyB:
		p.save.Padding = make([]byte, 2<<20)
		_, _ = rand.Read(p.save.Padding) // so that it cannot be compressed
	case input.KeyS:
		p.save.Count++
		fmt.Println("saved", p.save.Count, prefs.Save(p.path, 1, p.save))
	case input.KeyM:
		loop.Of(p.app).Realtime = true // as a match does
	case input.KeyO:
		d.SetClipboard(markup)
	case input.KeyV:
		fmt.Printf("clipboard %q\n", d.Clipboard())
	case input.KeyX:
		p.app.Quit()
	case input.KeyP:
		panic(markup)
	}
}
