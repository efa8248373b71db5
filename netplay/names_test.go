package netplay_test

import (
	"fmt"

	"github.com/takt3d/takt/netplay"
)

func ExampleStatus_String() {
	fmt.Println(netplay.Lobby, netplay.Lockstep, netplay.PlayerLeft, netplay.EventKind(0), netplay.Status(9))
	// Output: lobby lockstep player left unknown (0) unknown (9)
}
