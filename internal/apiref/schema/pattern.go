package schema

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// matching returns text if it fits the pattern or the pattern cannot be read, and else a short text that fits.
func matching(pattern, text string) string {
	if pattern == "" {
		return text
	}
	if fits, err := regexp.MatchString(pattern, text); fits || err != nil {
		return text
	}
	parsed, _ := syntax.Parse(pattern, syntax.Perl)
	return shortest(parsed)
}

func shortest(re *syntax.Regexp) string {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCharClass:
		for _, r := range append([]rune("aA1"), re.Rune...) {
			for span := range slices.Chunk(re.Rune, 2) {
				if r >= span[0] && r <= span[1] {
					return string(r)
				}
			}
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return shortest(re.Sub[0])
	case syntax.OpRepeat:
		return strings.Repeat(shortest(re.Sub[0]), re.Min)
	case syntax.OpConcat:
		var text strings.Builder
		for _, sub := range re.Sub {
			text.WriteString(shortest(sub))
		}
		return text.String()
	}
	return ""
}
