package spec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"sitegen/internal/diag"
)

// Decode reads YAML or JSON. Its error is a diag.Problem.
func Decode(file string, text []byte) (*Node, error) {
	// YAML is not quite a superset of JSON: it refuses surrogate pairs and long keys.
	if n := DecodeJSON(file, text); n != nil {
		return n, nil
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, syntaxProblem(file, text, err)
	}
	if len(document.Content) == 0 {
		return &Node{Pos: diag.Pos{File: file}, Text: "null"}, nil
	}
	d := yamlDecoder{file: file, anchors: map[*yaml.Node]*Node{}}
	return d.node(document.Content[0]), d.err
}

func syntaxProblem(file string, text []byte, err error) diag.Problem {
	pos, msg := diag.Pos{File: file, Line: 1}, strings.TrimPrefix(err.Error(), "yaml: ")
	if _, err := fmt.Sscanf(msg, "line %d:", &pos.Line); err == nil {
		_, msg, _ = strings.Cut(msg, ": ")
	}
	isJSON := bytes.HasPrefix(bytes.TrimSpace(text), []byte("{"))
	if isJSON {
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(any))); ok {
			pos.Line, msg = 1+bytes.Count(text[:syntax.Offset], []byte("\n")), syntax.Error()
		}
	}
	// YAML often notices a slip on the line after it.
	lines := strings.Split(string(text), "\n")
	near := "\n" + strings.Join(lines[min(max(0, pos.Line-2), len(lines)):min(pos.Line+1, len(lines))], "\n")
	hint := diag.Unseen([]byte(near))
	if hint == "" && strings.Contains(near, "\n\t") && !isJSON {
		hint = "YAML is indented with spaces, not tabs"
	}
	return diag.New(diag.Mistake, pos, "not valid YAML or JSON: %s", msg).WithHint(hint)
}

// DecodeJSON reads JSON, and returns nil for anything else.
func DecodeJSON(file string, text []byte) *Node {
	if !json.Valid(text) {
		return nil
	}
	d := jsonDecoder{Decoder: json.NewDecoder(bytes.NewReader(text)), text: text, pos: diag.Pos{File: file, Line: 1}}
	d.UseNumber()
	return d.node()
}

// A jsonDecoder reads text that is known to be valid.
type jsonDecoder struct {
	*json.Decoder
	text    []byte
	counted int64
	pos     diag.Pos
}

func (d *jsonDecoder) node() *Node {
	token, _ := d.Token()
	d.pos.Line += bytes.Count(d.text[d.counted:d.InputOffset()], []byte("\n"))
	d.counted = d.InputOffset()
	n := &Node{Pos: d.pos}
	switch token := token.(type) {
	case nil:
		n.Text = "null"
	case bool:
		n.Kind, n.Text = Bool, strconv.FormatBool(token)
	case json.Number:
		n.Kind, n.Text = Number, string(token)
	case string:
		n.Kind, n.Text = String, token
	case json.Delim:
		n.Kind = Array
		if token == '{' {
			n.Kind = Object
		}
		for d.More() {
			var key string
			if n.Kind == Object {
				token, _ := d.Token()
				key, _ = token.(string)
			}
			n.Entries = append(n.Entries, Entry{key, d.node()})
		}
		_, _ = d.Token()
		n.dropRepeats()
	}
	return n
}

type yamlDecoder struct {
	file    string
	anchors map[*yaml.Node]*Node // an alias shares its anchor's node, so none is expanded here
	merged  int
	err     error
}

func (d *yamlDecoder) node(y *yaml.Node) *Node {
	n := &Node{Pos: diag.Pos{File: d.file, Line: y.Line}, Text: y.Value}
	switch y.Kind {
	case yaml.AliasNode:
		if anchored := d.anchors[y.Alias]; anchored != nil {
			return anchored
		}
		d.err = diag.New(diag.Mistake, n.Pos, "the alias *%s is inside its own anchor", y.Value).WithHint("use $ref for what holds itself")
	case yaml.SequenceNode:
		n.Kind, n.Entries = Array, make([]Entry, len(y.Content))
		for i, item := range y.Content {
			n.Entries[i].Value = d.node(item)
		}
	case yaml.MappingNode:
		d.mapping(n, y)
	default:
		n.Kind, n.Text = scalar(y)
	}
	if y.Anchor != "" {
		d.anchors[y] = n
	}
	return n
}

func (d *yamlDecoder) mapping(n *Node, y *yaml.Node) {
	n.Kind, n.Entries = Object, make([]Entry, 0, len(y.Content)/2)
	var merged []Entry
	for pair := range slices.Chunk(y.Content, 2) {
		key, value := pair[0], d.node(pair[1])
		switch {
		case key.Tag != "!!merge":
			if pair[1].Kind != yaml.AliasNode {
				value.Line = key.Line
			}
			n.Entries = append(n.Entries, Entry{key.Value, value})
		case value.Kind == Array:
			for _, e := range slices.Backward(value.Entries) {
				merged = append(merged, e.Value.Entries...)
			}
		default:
			merged = append(merged, value.Entries...)
		}
	}
	if d.merged += len(merged); d.merged > MaxSize/16 {
		d.err, merged = tooLarge(n.Pos), nil
	}
	n.Entries = slices.Insert(n.Entries, 0, merged...)
	n.dropRepeats()
}

// scalar returns a YAML scalar in JSON's terms. Dates, and digits with a leading zero, stay text.
func scalar(y *yaml.Node) (Kind, string) {
	switch y.ShortTag() {
	case "!!null":
		return Null, "null"
	case "!!bool":
		return Bool, strconv.FormatBool(strings.EqualFold(y.Value, "true"))
	case "!!int", "!!float":
		if strings.Trim(y.Value, "0123456789+-.eE") == "" && json.Valid([]byte(y.Value)) {
			return Number, y.Value
		}
		var number any
		if strings.Trim(y.Value, "0123456789_") != "" && y.Decode(&number) == nil {
			if text, err := json.Marshal(number); err == nil {
				return Number, string(text)
			}
		}
	}
	return String, y.Value
}

// dropRepeats keeps each key of an object once: in its first place, with its last value.
func (n *Node) dropRepeats() {
	if n.Kind != Object || len(n.Entries) < 2 {
		return
	}
	places, kept := make(map[string]int, 8), n.Entries[:0]
	for _, e := range n.Entries {
		if i, repeated := places[e.Key]; repeated {
			kept[i] = e
		} else {
			places[e.Key] = len(kept)
			kept = append(kept, e)
		}
	}
	n.Entries = kept
}
