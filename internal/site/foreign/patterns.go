package foreign

import (
	"regexp"
	"strings"
)

// Patterns name files in the way of a .gitignore. The last that matches decides.
type Patterns []pattern

type pattern struct {
	*regexp.Regexp
	negated bool
}

// add appends the patterns in lines.
func (p *Patterns) add(lines ...string) {
	wildcards := strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`, `\[!`, `[^`, `\[`, `[`, `\]`, `]`)
	for line := range strings.Lines(strings.Join(lines, "\n")) {
		line, _, _ = strings.Cut(line, " #")
		line, negated := strings.CutPrefix(strings.TrimSpace(line), "!")
		if line == "" || line[0] == '#' {
			continue
		}
		start, end := `(^|/)`, `(/|$)`
		line, folder := strings.CutSuffix(line, "/")
		if folder {
			end = `/`
		}
		if strings.Contains(line, "/") {
			start, line = `^`, strings.TrimPrefix(strings.TrimPrefix(line, "./"), "/")
		}
		if re, err := regexp.Compile(start + wildcards.Replace(regexp.QuoteMeta(line)) + end); err == nil {
			*p = append(*p, pattern{re, negated})
		}
	}
}

// Match reports whether a file, named within the content folder, is among those named.
func (p Patterns) Match(name string) (matched bool) {
	for _, pattern := range p {
		if pattern.MatchString(name) {
			matched = !pattern.negated
		}
	}
	return matched
}
