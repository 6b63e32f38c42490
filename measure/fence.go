package measure

import (
	"maps"
	"slices"
	"strings"

	"sitegen/internal/diag"
	"sitegen/measure/curl"
)

// A fence is a block of probes with its options read.
type fence struct {
	Fence
	generated bool
	view      string // "table", "exchange", "body" or "none"
	columns   []field
	loop      string   // the variable of "#: for"
	turns     []string // its values
	probes    []*probe
}

// at returns the place of a line of the fence. A generated page has no lines of its own.
func (f *fence) at(line int) diag.Pos {
	if f.generated {
		return f.Pos
	}
	return diag.Pos{File: f.File, Line: line}
}

func (f *fence) readOptions() error {
	f.view = "table"
	for option, rest := cutWord(f.Options); option != ""; option, rest = cutWord(rest) {
		key, value, _ := strings.Cut(option, "=")
		switch value = unquote(value); key {
		case "view":
			if views := []string{"table", "exchange", "body", "none"}; !slices.Contains(views, value) {
				return diag.Wrong(diag.Suggest(value, "choices", views), "unknown view %q", value)
			}
			f.view = value
		case "columns":
			if err := f.readColumns(value); err != nil {
				return err
			}
		default:
			return diag.Wrong(diag.Suggest(key, "choices", []string{"view", "columns"}), "unknown option %q of a measure fence", key)
		}
	}
	if f.columns != nil && f.view != "table" {
		return diag.Wrong("", "view=%s has no columns", f.view)
	}
	return nil
}

func (f *fence) readColumns(list string) error {
	kinds := []string{"request", "status", "response", "header", "json", "body", "note", "since", "history"}
	for list != "" || f.columns == nil {
		var text string
		text, list = cutOutsideBrackets(list, ",")
		kind, name, _ := strings.Cut(text, ":")
		if !slices.Contains(kinds, kind) || name != "" && kind != "header" && kind != "json" {
			return diag.Wrong(diag.Suggest(kind, "choices", kinds), "unknown column %q", text)
		}
		column, err := newField(kind, name)
		if err != nil {
			return err
		}
		f.columns = append(f.columns, column)
	}
	return nil
}

var (
	loopLine = lazy(`^:\s*for\s+([A-Za-z_]\w*)\s+in\s+(\S.*)$`)
	loopWord = lazy(`"[^"]*"|'[^']*'|\S+`)
)

// readLoop finds the fence's "#: for", and reports a directive that has no command to direct.
func (s *sheet) readLoop(f *fence, script curl.Script) {
	f.turns = []string{""}
	constants := maps.Clone(s.constants) // with the fence's own, as far as it is read
	read := func(comments []curl.Comment, directs bool) {
		for _, comment := range comments {
			verb, _ := cutWord(strings.TrimPrefix(comment.Text, ":"))
			switch match := loopLine().FindStringSubmatch(comment.Text); {
			case !isDirective(comment):
			case match != nil && f.loop == "" && match[1] != siteVariable:
				f.loop, f.turns = match[1], nil
				for _, word := range loopWord().FindAllString(match[2], -1) {
					f.turns = append(f.turns, loopValue(word, constants))
				}
			case verb == "for":
				s.report(f.at(comment.Line), diag.Wrong("write it like #: for P in /a /b", "a fence takes one for, with a variable and its values"))
			case !directs:
				s.report(f.at(comment.Line), diag.Wrong("put it above its command", "this directive has no command below it"))
			}
		}
	}
	for _, statement := range script.Statements {
		read(slices.Concat(statement.Above, statement.Trailing), !statement.IsDefinition())
		if statement.IsDefinition() {
			constants[statement.Defines], _ = statement.Value(curl.Scope{Constants: constants}) // reported at its turn
		}
	}
	read(script.Tail, false)
}

// loopValue reads a word of "#: for", whose variables mean what they do in a command.
func loopValue(word string, constants curl.Values) string {
	if word[0] == '\'' {
		return unquote(word)
	}
	return variable().ReplaceAllStringFunc(unquote(word), func(found string) string {
		name := strings.Trim(found, "${}")
		if value, known := constants[name]; known {
			return value
		}
		return curl.Symbol(name)
	})
}
