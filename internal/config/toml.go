package config

import (
	"bytes"
	"errors"
	"iter"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"sitegen/internal/diag"
)

// TOMLProblem words a decoder's error. The TOML text starts on the line after start.
func TOMLProblem(text []byte, err error, start diag.Pos) diag.Problem {
	msg := strings.TrimPrefix(err.Error(), "toml: ")
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decodeErr.Position()
		start.Line += line
	}
	if found, want, ok := strings.Cut(msg, " into struct field "); ok {
		msg = "wrong type of value: " + strings.TrimPrefix(found, "cannot decode TOML ") + " in place of " + typeWords(want)
	}
	if strings.HasSuffix(msg, " at start of value") || strings.HasPrefix(msg, "expected value") {
		msg = `expected a value: text in quotes, a number, true, false or a [list]`
	}
	return diag.New(diag.Mistake, start, "%s", msg).WithHint(diag.Unseen(text))
}

// typeWords names, for an author, the Go type that a decoder's message ends in.
func typeWords(msg string) string {
	goType := msg[strings.LastIndex(msg, " ")+1:]
	switch {
	case goType == "bool":
		return "true or false"
	case goType == "string", goType == "config.Host":
		return "text in quotes"
	case goType == "[]string":
		return `a list such as ["a", "b"]`
	case strings.HasPrefix(goType, "[]"):
		return "a list of tables"
	}
	return "a table"
}

// A TOMLEntry is a key or a table. A table in an array is named by its number: "openapi.0.spec".
type TOMLEntry struct {
	Key   string
	Line  int
	Value *unstable.Node // nil for a table; good only until the next entry
}

// TOMLEntries yields the entries of valid TOML with their lines and their values as typed.
func TOMLEntries(text []byte) iter.Seq[TOMLEntry] {
	return func(yield func(TOMLEntry) bool) {
		var parser unstable.Parser
		table, line, counted, counts := "", 1, 0, map[string]int{}
		for parser.Reset(text); parser.NextExpression(); {
			expr := parser.Expression()
			var parts []string
			for keys := expr.Key(); keys.Next(); {
				parts = append(parts, string(keys.Node().Data))
				offset := int(keys.Node().Raw.Offset)
				line, counted = line+bytes.Count(text[counted:offset], []byte("\n")), offset
			}
			entry := TOMLEntry{Key: strings.Join(parts, "."), Line: line}
			switch expr.Kind {
			case unstable.ArrayTable:
				counts[entry.Key]++
				entry.Key += "." + strconv.Itoa(counts[entry.Key]-1)
				table = entry.Key + "."
			case unstable.Table:
				table = entry.Key + "."
			default:
				entry.Key, entry.Value = table+entry.Key, expr.Value()
			}
			if !yield(entry) {
				return
			}
		}
	}
}
