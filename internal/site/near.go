package site

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"sitegen/internal/diag"
)

// A nearIndex finds the name that another is a slip for, in a time that hardly grows with their number.
// A slip spares a name's start or its end, so the name is close by in one of two sorted lists.
type nearIndex struct {
	forwards, backwards []string          // in lower case
	spelled             map[string]string // as they were given
	byBase              map[string]string // the last part of a name → the name; "" if there are several
	answers             sync.Map          // a preview asks about the same broken links at every save
}

func newNearIndex(names []string) *nearIndex {
	x := &nearIndex{spelled: make(map[string]string, len(names)), byBase: make(map[string]string, len(names))}
	for _, name := range names {
		lower := strings.ToLower(name)
		x.forwards, x.backwards, x.spelled[lower] = append(x.forwards, lower), append(x.backwards, reversed(lower)), name
		if _, several := x.byBase[path.Base(lower)]; several {
			name = ""
		}
		x.byBase[path.Base(lower)] = name
	}
	slices.Sort(x.forwards)
	slices.Sort(x.backwards)
	return x
}

// nearest returns "" if no name is close.
func (x *nearIndex) nearest(name string) string {
	answer, known := x.answers.Load(name)
	if !known {
		answer, _ = x.answers.LoadOrStore(name, x.search(name))
	}
	return answer.(string)
}

func (x *nearIndex) search(name string) string {
	const reach = 12
	around := func(sorted []string, name string) []string {
		i, _ := slices.BinarySearch(sorted, name)
		return sorted[max(0, i-reach):min(len(sorted), i+reach)]
	}
	name = strings.ToLower(name)
	if moved := x.byBase[path.Base(name)]; moved != "" {
		return moved
	}
	candidates := slices.Clone(around(x.forwards, name))
	for _, candidate := range around(x.backwards, reversed(name)) {
		candidates = append(candidates, reversed(candidate))
	}
	// A long folder that two names share does not make them alike.
	near := diag.Nearest(name, candidates)
	if diag.Nearest(path.Base(name), []string{path.Base(near)}) == "" {
		return ""
	}
	return x.spelled[near]
}

func reversed(name string) string {
	bytes := []byte(name)
	slices.Reverse(bytes)
	return string(bytes)
}

func didYouMean(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %q?", name)
}
