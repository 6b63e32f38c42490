package curl

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"sitegen/internal/diag"
)

// A Filter is a "| head" or a "| jq" after curl.
type Filter struct {
	Lines int    // how many head keeps
	Path  string // what jq selects, as a JSONPath
	Raw   bool   // jq -r
}

var (
	headArgs = regexp.MustCompile(`^(?:(?:-n ?|--lines[= ]|-)([1-9]\d{0,8}))?$`)
	jqFlag   = regexp.MustCompile(`^(-[rcMC]+|--raw-output|--compact-output|--monochrome-output)$`)
	jqStep   = regexp.MustCompile(`^(?:\.([A-Za-z_]\w*)|\.("[^"\\]*")|\.?\[(-?\d+|"[^"\\]*"|\d*:\d*|)\])`)
)

func newFilter(args []string) (Filter, error) {
	switch args[0] {
	case "head":
		match := headArgs.FindStringSubmatch(strings.Join(args[1:], " "))
		if match == nil {
			return Filter{}, diag.Wrong("write head -N or head -n N", "these arguments of head are not understood")
		}
		lines, err := strconv.Atoi(cmp.Or(match[1], "10"))
		return Filter{Lines: lines}, err
	case "jq":
		return newJQ(args[1:])
	}
	return Filter{}, diag.Wrong("an answer can be narrowed by | head -N and | jq PATH", "%q is never run", args[0])
}

func newJQ(args []string) (Filter, error) {
	filter, programs := Filter{Path: "$"}, []string{}
	for _, text := range args {
		if jqFlag.MatchString(text) {
			filter.Raw = filter.Raw || text == "--raw-output" || text[1] != '-' && strings.Contains(text, "r")
		} else {
			programs = append(programs, text)
		}
	}
	program := strings.Join(programs, " ")
	for part := range strings.SplitSeq(program, "|") {
		for rest := strings.TrimSpace(part); rest != "" && rest != "."; {
			step := jqStep.FindStringSubmatch(rest)
			if step == nil || rest == strings.TrimSpace(part) && rest[0] != '.' {
				return Filter{}, diag.Wrong("only a path is, such as jq -r '.items[0].name'", "jq %s is not understood", program)
			}
			if step[1] != "" {
				step[1] = `"` + step[1] + `"`
			}
			filter.Path, rest = filter.Path+"["+cmp.Or(step[1], step[2], step[3], "*")+"]", rest[len(step[0]):]
		}
	}
	return filter, nil
}

// redirect takes in one redirection of curl itself.
func (r *reader) redirect(to *syntax.Redirect) error {
	text, err := r.scope.literal(to.Word)
	if err != nil {
		return err
	}
	descriptor := ""
	if to.N != nil {
		descriptor = to.N.Value
	}
	switch descriptor + to.Op.String() {
	case "<<", "<<-":
		return r.hereDocument(to)
	case "<<<":
		r.stdin = &piece{text: text + "\n"}
		r.rewritten = append(r.rewritten, &arg{word: to.Word, shown: quote(text)})
		return nil
	case "<":
		file, err := r.file(text)
		r.stdin = &file
		return err
	}
	switch descriptor + to.Op.String() + text {
	case ">/dev/null", "1>/dev/null":
		r.Discard = true
	case "2>/dev/null", "2>&1":
	default:
		return diag.Wrong("a probe writes no file", "the redirection %s%s %s is not understood", descriptor, to.Op, text)
	}
	return nil
}

var leadingTabs = regexp.MustCompile(`(?m)^\t+`)

func (r *reader) hereDocument(to *syntax.Redirect) error {
	r.stdin = &piece{}
	if to.Hdoc == nil {
		return nil
	}
	config, hasConstant, err := r.scope.environment(to.Hdoc)
	if err != nil {
		return err
	}
	delimiter := to.Word.Lit()
	if delimiter == "" || strings.Contains(delimiter, `\`) { // quoted, so nothing is expanded
		r.stdin.text = to.Hdoc.Lit()
	} else if r.stdin.text, err = expand.Document(config, to.Hdoc); err != nil {
		return err
	}
	if to.Op == syntax.DashHdoc {
		r.stdin.text = leadingTabs.ReplaceAllString(r.stdin.text, "")
	}
	if hasConstant {
		escaped := strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`").Replace(r.stdin.text)
		r.rewritten = append(r.rewritten, &arg{word: to.Hdoc, shown: asVariables(escaped) + delimiter})
	}
	return nil
}
