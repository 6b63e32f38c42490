package measure

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/theory/jsonpath"

	"sitegen/internal/wire"
	"sitegen/measure/curl"
	"sitegen/measure/jsontext"
)

// printed returns what a command writes to its standard output for an answer.
func printed(command *curl.Command, a *answer) (text string, err error) {
	if command.Include {
		text = strings.Join(slices.Concat([]string{a.statusLine()}, a.Header, []string{"", ""}), "\n")
	}
	if !command.Discard {
		text += string(a.Body)
	}
	// What -w adds is of use in a capture, and would keep jq from reading the body.
	if command.Filters == nil || command.Discard && !command.Include {
		written, _ := command.Printed(a.Status, a.Header)
		text += written
	}
	for i, filter := range command.Filters {
		if i == 0 && filter.Path != "" {
			text = a.json()
		}
		if text, err = apply(filter, text); err != nil {
			return "", err
		}
	}
	return text, nil
}

func apply(filter curl.Filter, text string) (string, error) {
	if filter.Path == "" {
		lines := strings.SplitAfterN(text, "\n", filter.Lines+1)
		return strings.Join(lines[:min(len(lines), filter.Lines)], ""), nil
	}
	if !json.Valid([]byte(text)) {
		return "", errors.New("jq is given an answer that is not JSON")
	}
	values, err := jq(text, filter.Path)
	for i, value := range values {
		if values[i] = jsontext.Compact(value); filter.Raw {
			values[i] = jsontext.Plain(value)
		}
	}
	return strings.Join(values, "\n"), err
}

// jq selects as jq does, which gives null for each item that lacks the rest of the path.
func jq(text, path string) ([]string, error) {
	items := []string{text}
	if at := strings.LastIndex(path, "[*]"); at >= 0 {
		if each, err := jsonpath.Parse(path[:at] + "[*]"); err == nil { // else it is a part of a key
			items, path = jsontext.Select(text, each), "$"+path[at+len("[*]"):]
		}
	}
	member, err := jsonpath.Parse(path)
	if err != nil {
		return nil, err
	}
	return changeAll(items, func(item string) string { return append(jsontext.Select(item, member), "null")[0] }), nil
}

func (a *answer) statusLine() string {
	return strings.TrimSpace(fmt.Sprintf("%s %d %s", a.Protocol, a.Status, a.Reason))
}

// narrow returns as much of an answer as the probe's page shows.
func narrow(p *probe, a answer) answer {
	switch {
	case p.fence.view == "none" && slices.Contains(p.wanted, field{kind: "status"}):
		return answer{Status: a.Status}
	case p.fence.view == "none":
		return answer{}
	case p.headFiltered():
		shown, _ := printed(p.command, &a)
		head, rest, _ := strings.Cut(shown, "\n\n")
		a.Header, a.Body = a.Header[:min(len(a.Header), strings.Count(strings.TrimSuffix(head, "\n"), "\n"))], body(rest)
	case p.command.Discard:
		a.Body = ""
	case p.command.Filters != nil:
		shown, _ := printed(p.command, &a)
		a.Body = body(shown)
	}
	if p.fence.view == "body" {
		typed := slices.DeleteFunc(slices.Clone(a.Header), func(line string) bool { return !wire.Header{line}.Has("content-type") })
		return answer{Status: a.Status, Header: typed, Body: a.Body, Remark: a.Remark}
	}
	return a
}
