// Package suggest finds the word that someone probably meant.
package suggest

import "strings"

// maxLen bounds the work done on a hostile word.
const maxLen = 64

// Nearest returns the known word with the fewest edits from word, ignoring
// letter case; "" if none is known.
func Nearest(word string, known []string) string {
	best, fewest := "", 0
	for _, candidate := range known {
		if n := edits(fold(word), fold(candidate)); best == "" || n < fewest {
			best, fewest = candidate, n
		}
	}
	return best
}

func fold(s string) []rune { return []rune(strings.ToLower(s[:min(len(s), maxLen)])) }

// edits is the Levenshtein distance.
func edits(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
