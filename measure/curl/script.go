// Package curl turns shell text into the requests that curl 8 would send.
//
// It runs no shell and opens no connection. A flag or shell form that it does not know is an
// error, since ignoring one could change the request. A variable whose value is not known yet
// stays a symbol until the request is made, so no value can become a flag or a file name.
package curl

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"sitegen/internal/diag"
)

// A Script is the text of a fence.
type Script struct {
	Statements []*Statement
	Tail       []Comment // after the last statement
}

// A Comment is a line's text after "#".
type Comment struct {
	Line int
	Text string
}

// A Statement is a pipeline, perhaps inside NAME=$(…), or the definition NAME=value.
type Statement struct {
	Line     int
	Above    []Comment
	Trailing []Comment
	Defines  string // the NAME

	source string // of the whole script
	node   *syntax.Stmt
	value  *syntax.Word // of a definition
	stages []*syntax.Stmt
}

// Parse reads shell text that starts on the line after start. It leaves out what it reports.
func Parse(start diag.Pos, text string) (Script, diag.List) {
	at := func(line uint) diag.Pos { return diag.Pos{File: start.File, Line: start.Line + int(line)} }
	text = withoutPrompts(text)
	if found := windowsForm.FindStringIndex(text); found != nil {
		problem := diag.New(diag.Mistake, at(1+uint(strings.Count(text[:found[0]], "\n"))), "the command is written for cmd or PowerShell")
		return Script{}, diag.List{problem.WithHint(`a fence takes bash's form: in a browser, "Copy as cURL (bash)"`)}
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(text), "")
	if broken, ok := errors.AsType[syntax.ParseError](err); ok {
		problem := diag.New(diag.Mistake, at(broken.Pos.Line()), "the command cannot be read: %s", broken.Text)
		if blank := placeholder.FindString(text); blank != "" && strings.Contains(broken.Text, "`>`") {
			problem.Hint = "fill in " + blank
		}
		return Script{}, diag.List{problem}
	} else if err != nil {
		return Script{}, diag.List{diag.New(diag.Mistake, start, "the command cannot be read: %v", err)}
	}
	var comments []Comment
	for node := range syntax.Preorder(file) {
		if comment, ok := node.(*syntax.Comment); ok {
			comments = append(comments, Comment{at(comment.Hash.Line()).Line, strings.TrimSpace(comment.Text)})
		}
	}
	slices.SortFunc(comments, func(a, b Comment) int { return cmp.Compare(a.Line, b.Line) })
	upTo := func(line int) (taken []Comment) {
		for len(comments) > 0 && comments[0].Line <= line {
			taken, comments = append(taken, comments[0]), comments[1:]
		}
		return taken
	}

	var script Script
	var problems diag.List
	for _, node := range file.Stmts {
		pos := at(node.Pos().Line())
		s := &Statement{Line: pos.Line, source: text, node: node}
		s.Above, s.Trailing = upTo(s.Line-1), upTo(at(end(node).Line()).Line)
		if err := s.read(); err != nil {
			problems.Add(diag.From(err, diag.Mistake).At(pos))
			continue
		}
		script.Statements = append(script.Statements, s)
	}
	script.Tail = comments
	return script, problems
}

var (
	prompt       = regexp.MustCompile(`(?m)^[ \t]*\$ (curl|sitegen|export |\w+=)`)
	secondPrompt = regexp.MustCompile(`(\\\n)[ \t]*> ([ \t]*-)`)
	windowsForm  = regexp.MustCompile("(?m)^[ \t]*curl(\\.exe | \\^\"|[^#'\n]* [`^]$)")
	placeholder  = regexp.MustCompile(`<[\w -]+>`)
)

func withoutPrompts(text string) string {
	if !strings.Contains(text, "$ ") {
		return text
	}
	return secondPrompt.ReplaceAllString(prompt.ReplaceAllString(text, "$1"), "$1$2")
}

// end returns where a statement ends, its here-documents included.
func end(statement *syntax.Stmt) syntax.Pos {
	last := statement.Pos()
	for node := range syntax.Preorder(statement) {
		switch node.(type) {
		case *syntax.Word, *syntax.Assign:
			if node.End().After(last) {
				last = node.End()
			}
		}
	}
	return last
}

// read sorts the statement into a definition, a capture or a plain pipeline.
func (s *Statement) read() error {
	var assigns []*syntax.Assign
	switch command := s.node.Cmd.(type) {
	case *syntax.DeclClause:
		assigns = command.Args
	case *syntax.CallExpr:
		if len(command.Args) == 0 {
			assigns = command.Assigns
		}
	}
	if len(assigns) == 0 {
		return s.addStages(s.node)
	}
	assign := assigns[0]
	if len(assigns) > 1 || assign.Naked || assign.Append || assign.Index != nil || assign.Array != nil || s.node.Redirs != nil || s.node.Background {
		return diag.Wrong("", "only NAME=value and NAME=$(curl …) are understood, one to a line")
	}
	s.Defines, s.value = assign.Name.Value, cmp.Or(assign.Value, &syntax.Word{})
	parts := s.value.Parts
	if len(parts) != 1 {
		return nil
	}
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok && len(quoted.Parts) == 1 {
		parts = quoted.Parts
	}
	if inner, ok := parts[0].(*syntax.CmdSubst); ok && len(inner.Stmts) == 1 {
		s.value = nil
		return s.addStages(inner.Stmts[0])
	}
	return nil
}

func (s *Statement) addStages(node *syntax.Stmt) error {
	if node.Background {
		return diag.Wrong("put the address in quotes", "& would end the command here")
	}
	switch command := node.Cmd.(type) {
	case *syntax.CallExpr:
		if len(command.Assigns) == 0 && !node.Negated {
			s.stages = append(s.stages, node)
			return nil
		}
	case *syntax.BinaryCmd:
		if command.Op != syntax.Pipe {
			return diag.Wrong("put each command on a line of its own", "%s is not understood", command.Op)
		}
		if !node.Negated {
			return cmp.Or(s.addStages(command.X), s.addStages(command.Y))
		}
	}
	return diag.Wrong(`a fence is never run by a shell; to repeat it, write "#: for P in a b"`, "this shell form is not understood")
}

// IsDefinition reports whether the statement is NAME=value, which sends nothing.
func (s *Statement) IsDefinition() bool { return s.value != nil }

// Program returns the name of the program that the statement starts with.
func (s *Statement) Program() string {
	if s.IsDefinition() {
		return ""
	}
	return words(s.stages[0])[0].Lit()
}

func words(stage *syntax.Stmt) []*syntax.Word { return stage.Cmd.(*syntax.CallExpr).Args }
