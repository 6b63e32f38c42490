package curl

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"sitegen/internal/diag"
)

// A Scope is what a statement can refer to.
type Scope struct {
	Constants map[string]string                 // the variables whose values the page gives
	ReadFile  func(name string) ([]byte, error) // may be nil
}

// symbolMark stands on both sides of a variable's name. No encoding in an address changes it.
const symbolMark = "~.~"

// unwrittenSlash ends the host before a variable that will bring its own slash.
const unwrittenSlash = "/" + symbolMark + symbolMark

const maxWord = 16 << 20

var symbol = regexp.MustCompile(`~\.~(\w+)~\.~`)

// Symbol returns what stands for a variable in a command until its value is known.
func Symbol(name string) string { return symbolMark + name + symbolMark }

// Symbols returns the names of the variables in text.
func Symbols(text string) (names []string) {
	for _, match := range symbol.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

// Readable writes each symbol as $NAME.
func Readable(text string) string {
	if !strings.Contains(text, symbolMark) {
		return text
	}
	return symbol.ReplaceAllString(strings.ReplaceAll(text, unwrittenSlash, ""), "$$$1")
}

// Values are the values of variables, by name.
type Values map[string]string

// Expand puts in the values that it has, and leaves the other symbols.
func (v Values) Expand(text string) string {
	if len(v) == 0 || !strings.Contains(text, symbolMark) {
		return text
	}
	return symbol.ReplaceAllStringFunc(text, func(found string) string {
		if value, known := v[strings.ReplaceAll(found, symbolMark, "")]; known {
			return value
		}
		return found
	})
}

// environment admits a word that is only text, quotes and $NAMEs, and returns the means to expand it.
func (scope Scope) environment(word *syntax.Word) (config *expand.Config, hasConstant bool, err error) {
	var pairs []string
	size := 0
	for node := range syntax.Preorder(word) {
		switch part := node.(type) {
		case *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		case *syntax.ParamExp:
			if !isPlainVariable(part) {
				return nil, false, diag.Wrong("put the text in single quotes if $ is meant as it stands", "only $NAME and ${NAME} are understood")
			}
			value, constant := scope.Constants[part.Param.Value]
			if !constant {
				value = Symbol(part.Param.Value)
			}
			if size += len(value); size > maxWord {
				return nil, false, diag.Wrong("", "a word is longer than the limit of %d MB", maxWord>>20)
			}
			pairs, hasConstant = append(pairs, part.Param.Value+"="+value), hasConstant || constant
		default:
			return nil, false, diag.Wrong("a fence is never run by a shell; capture a value with NAME=$(curl …) on a line of its own",
				"a substitution inside a word is not understood")
		}
	}
	return &expand.Config{Env: expand.ListEnviron(pairs...)}, hasConstant, nil
}

// isPlainVariable reports whether an expansion is $NAME or ${NAME}. One with an operator is longer.
func isPlainVariable(part *syntax.ParamExp) bool {
	if part.Param == nil || !syntax.ValidName(part.Param.Value) || part.Index != nil {
		return false
	}
	return int(part.End().Offset()-part.Pos().Offset()) <= len("${}"+part.Param.Value)
}

// An arg is one word of a command, expanded.
type arg struct {
	text  string
	shown string // what a page shows in place of the word; "" for the word as it is typed
	word  *syntax.Word
}

func (scope Scope) args(stage *syntax.Stmt) ([]*arg, error) {
	var args []*arg
	for _, word := range words(stage) {
		config, hasConstant, err := scope.environment(word)
		if err != nil {
			return nil, err
		}
		if first, ok := word.Parts[0].(*syntax.Lit); ok && strings.HasPrefix(first.Value, "~") {
			return nil, diag.Wrong("put the word in quotes", "a shell would read ~ as a home folder")
		}
		var fields []string
		for field, err := range expand.FieldsSeq(config, word) {
			if err != nil {
				return nil, err
			}
			if fields = append(fields, field); len(fields) > 1 {
				return nil, diag.Wrong("put it in quotes", "a shell would make several words of one here")
			}
		}
		if len(fields) == 0 {
			return nil, diag.Wrong("put it in quotes", "a shell would drop an empty word here")
		}
		a := &arg{text: fields[0], word: word}
		if hasConstant {
			a.shown = quote(a.text)
		}
		args = append(args, a)
	}
	return args, nil
}

// Value returns what a definition sets its variable to.
func (s *Statement) Value(scope Scope) (string, error) { return scope.literal(s.value) }

// literal expands a word that a shell does not split.
func (scope Scope) literal(word *syntax.Word) (string, error) {
	config, _, err := scope.environment(word)
	if err != nil {
		return "", err
	}
	return expand.Literal(config, word)
}

// Args returns the words of a statement that is one program with no pipe, and its text for a page.
func (s *Statement) Args(scope Scope) (texts []string, shown string, err error) {
	if len(s.stages) > 1 || s.stages[0].Redirs != nil || s.Defines != "" {
		return nil, "", diag.Wrong("", "only curl can be piped, redirected or captured")
	}
	args, err := scope.args(s.stages[0])
	return textsOf(args), s.shown(args), err
}

func textsOf(args []*arg) []string {
	texts := make([]string, len(args))
	for i, a := range args {
		texts[i] = a.text
	}
	return texts
}

// shown returns the statement as typed, but for the words that are to be shown otherwise.
func (s *Statement) shown(args []*arg) string {
	args = slices.DeleteFunc(slices.Clone(args), func(a *arg) bool { return a.shown == "" })
	slices.SortFunc(args, func(a, b *arg) int { return int(a.word.Pos().Offset()) - int(b.word.Pos().Offset()) })
	var out strings.Builder
	from := s.node.Pos().Offset()
	for _, a := range args {
		out.WriteString(s.source[from:a.word.Pos().Offset()] + a.shown)
		from = a.word.End().Offset()
	}
	return out.String() + s.source[from:end(s.node).Offset()]
}

var bareWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// quote returns one shell word for text, with its symbols as variables.
func quote(text string) string {
	switch {
	case bareWord.MatchString(text):
		return text
	case !symbol.MatchString(text):
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return `"` + asVariables(strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(text)) + `"`
}

var symbolBeforeWord = regexp.MustCompile(`~\.~(\w+)~\.~(\w?)`)

func asVariables(text string) string {
	return symbolBeforeWord.ReplaceAllStringFunc(text, func(found string) string {
		name, next, _ := strings.Cut(strings.TrimPrefix(found, symbolMark), symbolMark)
		if next == "" {
			return "$" + name
		}
		return "${" + name + "}" + next
	})
}
