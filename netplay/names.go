package netplay

import "fmt"

var (
	statusNames = []string{Offline: "offline", Connecting: "connecting", Lobby: "lobby", Playing: "playing"}
	eventNames  = []string{
		Connected: "connected", RosterChanged: "roster changed", Started: "started", PlayerJoined: "player joined",
		PlayerLeft: "player left", Desynced: "desynced", Ended: "ended", Interrupted: "interrupted", Resumed: "resumed",
	}
)

// String returns the mode as --net-mode takes it.
func (m Mode) String() string { return nameOf(modeNames, int(m)) }

// String returns the status in lower case, such as "lobby".
func (s Status) String() string { return nameOf(statusNames, int(s)) }

// String returns the kind in lower case, such as "player joined".
func (k EventKind) String() string { return nameOf(eventNames, int(k)) }

func nameOf(names []string, i int) string {
	if i < 0 || i >= len(names) || names[i] == "" {
		return fmt.Sprintf("unknown (%d)", i)
	}
	return names[i]
}
