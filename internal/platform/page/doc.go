// Package page is the web page that a game runs in, when takt build --web has built it with the tag takt_web.
// In any other build its functions do nothing.
//
// A package's files named *.page.js are its half of the page. The build joins those of every package that
// the game links, after runtime.js, and each provides the functions that its package imports.
package page
