package measure

import (
	"regexp"
	"slices"
	"strings"
)

// remedyHint says which lines would make a probe steady. Unsteady is how it differed between two
// requests in a row, and changed how it differs from its record.
func remedyHint(unsteady, changed []difference) string {
	// A clock, or the id that a write hands out, is not seen to vary within one run.
	suspects := slices.DeleteFunc(slices.Clone(changed), func(d difference) bool {
		return !strings.ContainsAny(d.old, "0123456789") || !strings.ContainsAny(d.now, "0123456789")
	})
	var lines []string
	for _, d := range slices.Concat(unsteady, suspects) {
		for _, remedy := range d.remedies {
			if line := "#: " + visible(remedy); len(lines) < 2*maxDetails && !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	switch {
	case unsteady != nil && lines == nil:
		return "narrow the answer with | jq or | head, or mask a part with #: varies"
	case unsteady != nil:
		return "add above the command:" + indented(lines)
	case lines != nil:
		return "if that differs each time, add above the command:" + indented(lines)
	}
	return ""
}

const valuePattern = `[\w:.+/-]+`

var lastWord = lazy(`[\w-]{0,24}\W{0,8}$`)

// remediesFor returns a "varies body" for each place where two lines differ, found by the word before it.
func remediesFor(a, b string) (remedies []string) {
	for a != b {
		same := 0
		for same < min(len(a), len(b)) && a[same] == b[same] {
			same++
		}
		before := strings.TrimRightFunc(a[:same], func(r rune) bool { return r <= 0x7f && isWordByte(byte(r)) || strings.ContainsRune("-:.+/", r) })
		label := strings.TrimLeft(lastWord().FindString(before), " \t")
		start := regexp.QuoteMeta(label) + `\K`
		if label == "" {
			start = "^"
		}
		pattern, err := newPattern(start + valuePattern)
		if err != nil {
			return nil
		}
		remedy := "varies body " + start + valuePattern
		if slices.Contains(remedies, remedy) || len(remedies) == maxDetails || maskMatches(a, pattern) == a {
			return append(slices.DeleteFunc(remedies, func(r string) bool { return r == remedy }), "varies body "+start+".+")
		}
		remedies, a, b = append(remedies, remedy), maskMatches(a, pattern), maskMatches(b, pattern)
	}
	return remedies
}
