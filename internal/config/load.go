package config

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"sitegen/internal/diag"
	"sitegen/internal/source"
)

const maxSize = 16 << 20

// Flags are the settings that the command line puts in place of the file's.
type Flags struct {
	URL, Host string
}

// Load reads the site's config. It returns nil if the file cannot be decoded.
func Load(tree *source.Tree, flags Flags) (*Config, diag.List) {
	c := &Config{Lang: "en", Host: Static, Branch: "main", MCP: MCP{Enabled: true}}
	text, err := tree.ReadText(FileName, maxSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, diag.List{diag.New(diag.Mistake, diag.Pos{File: FileName}, "cannot be read: %v", err)}
	}
	var problems diag.List
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(c)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for i := range unknown.Errors {
			problems.Add(unknownKey(&unknown.Errors[i]))
		}
	} else if err != nil {
		return nil, diag.List{TOMLProblem(text, err, diag.Pos{File: FileName})}
	}
	c.lines = map[string]int{}
	for entry := range TOMLEntries(text) {
		c.lines[entry.Key] = entry.Line
	}
	c.URL, c.Host = cmp.Or(flags.URL, c.URL), cmp.Or(Host(flags.Host), c.Host)
	problems.Add(c.check(flags)...)
	return c, problems
}

func unknownKey(err *toml.DecodeError) diag.Problem {
	line, _ := err.Position()
	problem := diag.New(diag.Mistake, diag.Pos{File: FileName, Line: line}, "unknown key %q", strings.Join(err.Key(), "."))
	table := reflect.TypeFor[Config]()
	for _, key := range err.Key() {
		for table.Kind() == reflect.Slice || table.Kind() == reflect.Pointer {
			table = table.Elem()
		}
		if table.Kind() == reflect.Map {
			table = table.Elem()
			continue
		}
		if table.Kind() != reflect.Struct {
			break
		}
		known, inner := keysOf(table, key)
		if inner == nil {
			return problem.WithHint(diag.Suggest(key, "keys here", known))
		}
		table = inner
	}
	return problem
}

// keysOf returns a table's keys, and the type of the one named key if it has it.
func keysOf(table reflect.Type, key string) (known []string, inner reflect.Type) {
	for _, field := range reflect.VisibleFields(table) {
		if name := field.Tag.Get("toml"); name != "" {
			known = append(known, name)
			if strings.EqualFold(name, key) {
				inner = field.Type
			}
		}
	}
	return known, inner
}
