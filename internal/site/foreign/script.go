package foreign

import (
	"path"
	"strings"

	"sitegen/internal/diag"
)

// scriptEndings are those of the configs that are programs.
func scriptEndings() []string { return []string{".ts", ".mts", ".js", ".mjs", ".cjs"} }

// A script is a JavaScript or TypeScript module, read for its literals. It follows constants, imports of
// the site's own modules and functions that return a literal; whatever else would have to run is computed.
type script struct {
	*reader
	file    string
	tokens  []token
	names   map[string]int // a declared name, or "default" → where its expression starts
	imports map[string]imported
}

type imported struct{ module, name string }

func (r *reader) script(file string) *script {
	if s := r.scripts[file]; s != nil {
		return s
	}
	s := &script{reader: r, file: file, tokens: tokenize(string(r.text(file))), names: map[string]int{}, imports: map[string]imported{}}
	if r.scripts == nil {
		r.scripts = map[string]*script{}
	}
	r.scripts[file] = s
	if path.Ext(file) == ".json" {
		s.names["default"] = 0
		return s
	}
	for i := range s.tokens {
		s.declare(i)
	}
	return s
}

// at returns a token, or past the end one that ends a statement.
func (s *script) at(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{kind: ';', last: i}
	}
	return s.tokens[i]
}

func (s *script) word(i int) string {
	if t := s.at(i); t.kind == 'w' {
		return t.text
	}
	return ""
}

// seek returns the index of the next of some marks, over any brackets and no further than a statement would reach.
func (s *script) seek(i int, marks string) int {
	const reach = 200
	for n := 0; n < reach && strings.IndexByte(marks+";)]}", s.at(i).kind) < 0; n++ {
		i = s.at(i).last + 1
	}
	return i
}

// declare notes the name that the token at i starts to declare, if any.
func (s *script) declare(i int) {
	name, start := "", 0
	switch s.word(i) {
	case "const", "let", "var":
		name, start = s.word(i+1), s.seek(i+1, "=")+1
	case "function":
		name, start = s.word(i+1), i
	case "export":
		name, start = s.word(i+1), i+2
		if name != "default" {
			return
		}
	case "module":
		if name, start = "default", i+4; s.word(i+2) != "exports" || s.at(i+3).kind != '=' {
			return
		}
	case "import":
		end := s.seek(i, "s")
		s.imports[s.word(i+1)] = imported{s.at(end).text, "default"}
		for j := i + 2; j < end && j < s.at(i+1).last; j++ {
			if s.imports[s.word(j)] = (imported{s.at(end).text, s.word(j)}); s.word(j-1) == "as" {
				s.imports[s.word(j)] = imported{s.at(end).text, s.word(j - 2)}
			}
		}
	}
	if _, declared := s.names[name]; name != "" && !declared {
		s.names[name] = start
	}
}

// export returns the value of a declared name, or nil.
func (s *script) export(name string) *value {
	start, ok := s.names[name]
	if !ok {
		return nil
	}
	delete(s.names, name) // within its own value it is not known yet
	defer func() { s.names[name] = start }()
	return s.expression(start)
}

// call returns the argument of the first call of a function.
func (s *script) call(name string) *value {
	for i := range s.tokens {
		if s.word(i) == name && s.at(i+1).kind == '(' {
			return s.expression(i + 2)
		}
	}
	return nil
}

// expression returns the value of the expression that starts at i.
func (s *script) expression(i int) *value {
	var v *value
	if s.enter(s.file) {
		var next int
		v, next = s.operand(i)
		if t := s.at(next); strings.IndexByte(",;)]}w", t.kind) < 0 {
			v = nil
		}
	}
	if s.depth--; v == nil {
		return &value{pos: diag.Pos{File: s.file, Line: s.at(i).line}, computed: true}
	}
	return v
}

// operand returns the value that starts at i, or nil, and the index after it.
func (s *script) operand(i int) (*value, int) {
	t := s.at(i)
	v := &value{pos: diag.Pos{File: s.file, Line: t.line}, text: t.text, computed: t.kind == 't'}
	switch {
	case t.kind == 's' || t.kind == 't':
		return v, i + 1
	case t.kind == '[' || t.kind == '{':
		for j := i + 1; j < t.last; j = s.seek(j, ",") + 1 {
			v.items = append(v.items, s.members(j, t.kind == '{')...)
		}
		if file := v.str("$ref"); file != "" { // how Mintlify splits its config
			v = s.module(imported{"./" + file, "default"})
		}
		return v, t.last + 1
	case t.kind == '(' && s.at(t.last+1).text == "=>":
		if s.at(t.last+2).kind == '{' {
			return s.returned(t.last + 2), len(s.tokens)
		}
		return s.expression(t.last + 2), len(s.tokens)
	case t.kind == '(':
		return s.expression(i + 1), t.last + 1
	case t.kind != 'w':
		return nil, i
	case t.text == "async" || t.text == "await":
		return s.expression(i + 1), len(s.tokens)
	case t.text == "function":
		return s.returned(s.seek(i, "{")), len(s.tokens)
	case t.text == "null" || t.text == "undefined":
		return &value{pos: v.pos}, i + 1
	case t.text == "true" || t.text == "false" || t.text[0] <= '9' && t.text[0] != '$':
		return v, i + 1
	}
	return s.reference(i)
}

// members returns what the part of a list or an object that starts at i adds to it.
func (s *script) members(i int, keyed bool) []*value {
	t := s.at(i)
	if t.kind == '*' {
		if spread := s.expression(i + 1); !spread.computed {
			return spread.items
		}
	}
	if keyed && s.at(t.last+1).kind == ':' {
		i = t.last + 2
	}
	member := s.expression(i)
	if member.key, member.pos = "", (diag.Pos{File: s.file, Line: t.line}); keyed {
		member.key = t.text
	}
	return []*value{member}
}

// returned returns what the function body at i returns.
func (s *script) returned(body int) *value {
	for i := body + 1; i < s.at(body).last; i = s.at(i).last + 1 {
		if s.word(i) == "return" {
			return s.expression(i + 1)
		}
	}
	return nil
}

// reference follows a name with its members and calls.
func (s *script) reference(i int) (*value, int) {
	name := s.word(i)
	v := s.export(name)
	if from, ok := s.imports[name]; ok && v == nil {
		v = s.module(from)
	}
	// A function from elsewhere, such as defineConfig or require.resolve, is taken to return its argument.
	wraps := v == nil
	for i++; s.at(i).kind == '.' || s.at(i).kind == '('; i = s.at(i).last + 1 {
		switch {
		case s.at(i).kind == '.':
			i++
			v, name = v.get(s.word(i)), s.word(i)
		case name == "require":
			v = s.module(imported{s.at(i + 1).text, "default"})
		case wraps && (s.at(i+1).kind != 's' || name == "resolve"):
			v = s.expression(i + 1)
		}
	}
	return v, i
}

// module returns an export of one of the site's own modules, or nil.
func (s *script) module(from imported) *value {
	if !strings.HasPrefix(from.module, ".") {
		return nil
	}
	name := path.Join(path.Dir(s.file), strings.TrimSuffix(from.module, ".js"))
	for _, ending := range append(scriptEndings(), "", ".json", "/index.ts", "/index.js") {
		if s.tree.IsFile(name + ending) {
			module := s.script(name + ending)
			if v := module.export(from.name); v != nil {
				return v
			}
			return module.export("default").get(from.name)
		}
	}
	return nil
}
