package text

import (
	"slices"

	levelled "github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/text/unicode/bidi"
)

func classOf(r rune) bidi.Class {
	properties, _ := bidi.LookupRune(r)
	return properties.Class()
}

// directionOf goes by the first letter, as the Unicode bidirectional algorithm (UAX #9) does.
func directionOf(text []rune) di.Direction {
	for _, r := range text {
		if class := classOf(r); class == bidi.L {
			break
		} else if class == bidi.R || class == bidi.AL {
			return di.DirectionRTL
		}
	}
	return di.DirectionLTR
}

// embeddingLevels returns each character's level in UAX #9. The library joins neighbours of one
// direction, and gives only the level of the first. So a number that belongs to a right-to-left
// phrase, at level 2, must be told here from the left-to-right text beside it, at level 0.
func embeddingLevels(text []rune, direction di.Direction) []int {
	base := levelled.LeftToRight
	if direction == di.DirectionRTL {
		base = levelled.RightToLeft
	}
	runs, levels := new(levelled.Paragraph).Segment(text, base), make([]int, len(text))
	for i := range runs.NumRuns() {
		run := runs.Run(i)
		part, end := text[run.Start:run.End], run.End-run.Start
		if base == levelled.LeftToRight && run.IsLeftToRight() {
			end = 0
			if run.Level > 0 {
				end = numberLength(part)
			}
			// Arabic digits are at level 2 even after a Latin word.
			for k := run.End - 1; k >= run.Start && classOf(text[k]) == bidi.AN; k-- {
				levels[k] = 2
			}
		}
		for k := range end {
			levels[run.Start+k] = int(run.Level)
		}
	}
	return levels
}

// numberLength counts the digits at the start of text, with the signs that rules W4 and W5 join to them.
func numberLength(text []rune) int {
	digit := func(i int) bool { return i < len(text) && (classOf(text[i]) == bidi.EN || classOf(text[i]) == bidi.AN) }
	for i, r := range text {
		class := classOf(r)
		between := (class == bidi.CS || class == bidi.ES) && i > 0 && digit(i-1) && digit(i+1)
		if !digit(i) && !between && class != bidi.ET && class != bidi.NSM {
			return i
		}
	}
	return len(text)
}

// reorder puts a line's runs in order from the left, by rule L2.
func reorder(line shaping.Line, levels []int) {
	levelOf := func(i int) int { return levels[line[i].Runes.Offset] }
	for level := slices.Max(levels); level > 0; level-- {
		for first := 0; first < len(line); first++ {
			end := first
			for end < len(line) && levelOf(end) >= level {
				end++
			}
			slices.Reverse(line[first:end])
			first = end
		}
	}
}
