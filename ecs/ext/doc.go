// Package ext is the door for plugins: what a feature needs from the world beyond components and
// queries. A game's rules rarely need it. docs/plugins.md teaches from an example.
//
//   - Keep state in a layout of your own: [NewState]
//   - Put large data that never changes in the state: [Shared]
//   - Keep what can be worked out again: [Cache]
//   - Pay only for what was written: [Mark], [Written]
//   - Spread work over the workers: [For]
//   - Handle any type, as an editor does: [Type], [Components], [Resources]
//   - Speak up: [Warnf], [Fail], [Panicf], [Label]
package ext
