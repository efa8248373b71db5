//go:build linux && amd64

package main

import (
	"fmt"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/internal/net/relay"
	"github.com/takt3d/takt/netplay/fleet"
)

// Only the native build has these, which saves compiling their libraries for the others.
func init() {
	plugins = append(plugins, fleet.Plugin, func(app *takt.App) {
		app.Flags().Func("relay", "be a relay on `ADDR`, and no game", func(address string) error {
			if _, err := relay.Start(relay.Config{Listen: address}); err != nil {
				return err
			}
			fmt.Println("relaying")
			select {}
		})
	})
}
