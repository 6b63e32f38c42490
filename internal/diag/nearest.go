package diag

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that name is most likely a slip for, or "" if none is close.
func Nearest(name string, candidates []string) string {
	name = strings.ToLower(name)
	best, bestDistance := "", min(max(2, len(name)/3), 8, len(name)-1)+1
	for _, candidate := range candidates {
		if gap := len(candidate) - len(name); max(gap, -gap) > bestDistance {
			continue
		}
		distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if distance < bestDistance || distance == bestDistance && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// DidYouMean returns a hint that names the nearest candidate, or "" if none is close.
func DidYouMean(name string, candidates []string) string {
	if near := Nearest(name, candidates); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return ""
}

// Suggest is DidYouMean, or else a hint that lists all the candidates, as "the hosts are a, b".
func Suggest(name, plural string, candidates []string) string {
	return cmp.Or(DidYouMean(name, candidates), "the "+plural+" are "+strings.Join(candidates, ", "))
}
