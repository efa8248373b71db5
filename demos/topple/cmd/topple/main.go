// Topple is the demo as a program of its own, for takt build and takt dev.
package main

import "github.com/takt3d/takt/demos/topple"

func main() { topple.New().Main() }
