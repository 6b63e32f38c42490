package foreign

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"sitegen/internal/config"
	"sitegen/internal/diag"
	"sitegen/internal/source"
)

// The limits of a config. References within one can make it far larger than its text.
const (
	maxSize   = 16 << 20
	maxDepth  = 100
	maxValues = 1 << 20
)

// A value is a part of a config, in whichever notation: text, or a list of values that may have keys.
// A nil value is a missing one, and its methods answer so.
type value struct {
	pos      diag.Pos
	key      string
	text     string
	items    []*value
	computed bool // it takes a program to know it; text holds its literal parts
}

// get follows keys down, whatever their letter case. Of a repeated key the last counts.
func (v *value) get(keys ...string) *value {
	if len(keys) == 0 {
		return v
	}
	for _, item := range slices.Backward(v.list()) {
		if strings.EqualFold(item.key, keys[0]) {
			return item.get(keys[1:]...)
		}
	}
	return nil
}

// str returns the text at keys, or "" if it is computed.
func (v *value) str(keys ...string) string {
	if v = v.get(keys...); v == nil || v.computed {
		return ""
	}
	return v.text
}

// words returns the text at keys for people to read, of which the literal parts will do.
func (v *value) words(keys ...string) string {
	if v = v.get(keys...); v == nil {
		return ""
	}
	return strings.Join(strings.Fields(v.text), " ")
}

func (v *value) list() []*value {
	if v == nil {
		return nil
	}
	return v.items
}

// texts returns a list of texts, or a text alone as a list.
func (v *value) texts() (texts []string) {
	for _, item := range append([]*value{v}, v.list()...) {
		if item.str() != "" {
			texts = append(texts, item.text)
		}
	}
	return texts
}

// find returns the first value at or under v that is wanted.
func (v *value) find(wanted func(*value) bool) *value {
	if v == nil || wanted(v) {
		return v
	}
	for _, item := range v.items {
		if found := item.find(wanted); found != nil {
			return found
		}
	}
	return nil
}

// named returns the first value at or under v that has a key.
func (v *value) named(key string) *value {
	return v.find(func(v *value) bool { return v.key == key })
}

// A reader reads the configs of one tree.
type reader struct {
	tree     *source.Tree
	problems diag.List
	scripts  map[string]*script
	depth    int // of the value being read
	values   int // read so far
}

// first returns the first file that exists among the names in a folder, each tried with each ending.
func (r *reader) first(dir, names string, endings ...string) string {
	for name := range strings.FieldsSeq(names) {
		for _, ending := range endings {
			if file := path.Join(dir, name+ending); r.tree.IsFile(file) {
				return file
			}
		}
	}
	return ""
}

func (r *reader) text(file string) []byte {
	text, err := r.tree.ReadText(file, maxSize)
	if err != nil {
		r.problems.Add(diag.New(diag.Mistake, diag.Pos{File: file}, "cannot be read: %v", err))
	}
	return text
}

// read returns a config in the notation that its name ends in, or nil for no name.
func (r *reader) read(file string) *value {
	pos := diag.Pos{File: file}
	switch path.Ext(file) {
	case "":
		return nil
	case ".yml", ".yaml", ".pages":
		var document yaml.Node
		if err := yaml.Unmarshal(r.text(file), &document); err != nil {
			msg := strings.TrimPrefix(err.Error(), "yaml: ")
			if n, _ := fmt.Sscanf(msg, "line %d:", &pos.Line); n == 1 {
				_, msg, _ = strings.Cut(msg, ": ")
			}
			r.problems.Add(diag.New(diag.Mistake, pos, "this is not valid YAML: %s", msg))
		}
		return r.fromYAML(file, &document)
	case ".toml":
		var table any
		if err := toml.Unmarshal(r.text(file), &table); err != nil {
			r.problems.Add(config.TOMLProblem(r.text(file), err, pos))
		}
		return fromTOML(pos, table)
	case ".json":
		text := r.text(file)
		if err, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &json.RawMessage{})); ok {
			pos.Line = 1 + bytes.Count(text[:max(0, err.Offset-1)], []byte("\n"))
			r.problems.Add(diag.New(diag.Mistake, pos, "this is not valid JSON: %v", err))
			return nil
		}
	}
	return r.script(file).export("default")
}

// enter counts a value, and reports whether it is within the limits. Its caller lowers depth again.
func (r *reader) enter(file string) bool {
	r.depth++
	if r.values++; r.values == maxValues {
		r.problems.Add(diag.New(diag.Mistake, diag.Pos{File: file}, "its references expand past the limit of %d values", maxValues))
	}
	return r.depth <= maxDepth && r.values < maxValues
}

// fromYAML reads nodes, not Go values, so Python's tags are no obstacle and order and lines are kept.
func (r *reader) fromYAML(file string, node *yaml.Node) *value {
	v := &value{pos: diag.Pos{File: file, Line: node.Line}}
	defer func() { r.depth-- }()
	switch within := r.enter(file); {
	case !within, node.Tag == "!ENV" && len(node.Content) < 2:
		v.computed = true
	case node.Kind == yaml.AliasNode:
		return r.fromYAML(file, node.Alias)
	case node.Kind == yaml.DocumentNode, node.Tag == "!ENV": // the last of a list of variables is the default
		return r.fromYAML(file, node.Content[len(node.Content)-1])
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			item := r.fromYAML(file, pair[1])
			if item.key, item.pos.Line = pair[0].Value, pair[0].Line; item.key == "<<" {
				v.items = append(item.items, v.items...)
			} else {
				v.items = append(v.items, item)
			}
		}
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			v.items = append(v.items, r.fromYAML(file, item))
		}
	case node.Tag != "!!null":
		v.text = node.Value
	}
	return v
}

func fromTOML(pos diag.Pos, decoded any) *value {
	v := &value{pos: pos}
	switch decoded := decoded.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(decoded)) {
			item := fromTOML(pos, decoded[key])
			item.key, v.items = key, append(v.items, item)
		}
	case []any:
		for _, item := range decoded {
			v.items = append(v.items, fromTOML(pos, item))
		}
	default:
		v.text = fmt.Sprint(decoded)
	}
	return v
}

// number returns the number at keys, or nil.
func (v *value) number(keys ...string) *float64 {
	if n, err := strconv.ParseFloat(v.str(keys...), 64); err == nil {
		return &n
	}
	return nil
}
