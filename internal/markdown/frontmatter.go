package markdown

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"go.yaml.in/yaml/v3"

	"sitegen/internal/config"
	"sitegen/internal/diag"
)

// settings is front matter of either syntax, flat: "sidebar.order", "hero.actions.0.text".
// Keys are in lower case and values are as typed.
type settings map[string]setting

type setting struct {
	name   string // the key as typed
	values []string
	list   bool
	line   int
}

func (s settings) get(keys ...string) setting {
	for _, key := range keys {
		if found := s[key]; len(found.values) > 0 {
			return found
		}
	}
	return setting{}
}

func (s setting) String() string { return oneLine(strings.Join(s.values, ", ")) }

var (
	frontMatterKey    = regexp.MustCompile(`^\s*(?:#.*\n\s*)*["']?[\pL\w.-]+["']?\s*(?::(?:\s|$)|=)`)
	closedFrontMatter = regexp.MustCompile(`^(?:(?:---|\+\+\+)\n[\w-]+ *[:=].*|--- ?\w+)\n(?:.+\n)*?(?:---|\+\+\+)\n`)
	namedSyntax       = regexp.MustCompile(`^--- ?(?i:ya?ml|toml|json|js)$`)
	yamlError         = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
)

// cutFrontMatter returns the mark, the text and the first line of a page's front matter, and the
// body. With no mark there is none; with no body it is never closed.
func cutFrontMatter(text []byte) (mark string, front []byte, line int, body []byte) {
	rest := bytes.TrimLeft(text, " \t\n")
	if bytes.HasPrefix(rest, []byte("<!--")) && !bytes.HasPrefix(rest, []byte("<!--@")) { // a licence
		_, rest, _ = bytes.Cut(rest, []byte("-->"))
		if rest = bytes.TrimLeft(rest, " \t\n"); !closedFrontMatter.Match(rest[:min(len(rest), 4096)]) {
			return "", nil, 0, text
		}
	}
	line = 1 + bytes.Count(text[:len(text)-len(rest)], []byte("\n"))
	opener, rest, _ := bytes.Cut(rest, []byte("\n"))
	if mark = string(bytes.TrimSpace(opener)); mark != "---" && mark != "+++" && !namedSyntax.MatchString(mark) {
		return "", nil, 0, text
	}
	size := 0
	for next := range bytes.Lines(rest) {
		if trimmed := string(bytes.TrimRight(next, " \t\n")); trimmed == mark[:3] || trimmed == "..." && mark != "+++" {
			front, body = rest[:size], rest[size+len(next):]
			break
		}
		size += len(next)
	}
	// "---" is also a rule, and then prose follows it.
	if isEmpty := body != nil && len(bytes.TrimSpace(front)) == 0; len(mark) == 3 && !isEmpty && !frontMatterKey.Match(rest[:min(size, 4096)]) {
		if body == nil || !bytes.Contains(front, []byte(":")) && !bytes.HasPrefix(front, []byte("#")) && mark == "---" || bytes.HasPrefix(front, []byte("\n")) {
			return "", nil, 0, text
		}
	}
	return mark, front, line, body
}

// frontMatter reads the front matter into the document, and returns the body and its first line.
func (p *page) frontMatter(text []byte) (body []byte, line int, meta settings) {
	mark, front, start, body := cutFrontMatter(text)
	if p.options.Flavor == Hugo && bytes.HasPrefix(text, []byte("{\n")) { // JSON, which is YAML too
		if end := bytes.Index(text, []byte("\n}\n")); end > 0 {
			mark, front, start, body = "{", text[:end+2], 0, text[end+3:]
		}
	}
	meta = settings{}
	at := diag.Pos{File: p.in.File, Line: start}
	switch {
	case mark == "":
	case body == nil:
		p.problems.Add(diag.New(diag.Mistake, at, "front matter is never closed").WithHint("end it with a line of " + mark[:3]))
	case mark == "+++" || strings.HasSuffix(strings.ToLower(mark), "toml"):
		p.readTOML(front, at, meta)
	default:
		p.readYAML(front, at, meta)
	}
	p.readMeta(meta)
	return body, 1 + bytes.Count(text[:len(text)-len(body)], []byte("\n")), meta
}

func (p *page) readYAML(text []byte, start diag.Pos, into settings) {
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		match := yamlError.FindStringSubmatch(err.Error() + " ")
		line, _ := strconv.Atoi(append(match, "", "")[1])
		start.Line += max(line, 1)
		p.problems.Add(diag.New(diag.Mistake, start, "front matter is not valid YAML: %s", yamlError.ReplaceAllString(err.Error(), "")).
			WithHint(cmp.Or(diag.Unseen(text), `put a value in quotes if it holds ": " or starts with a sign such as [, {, *, @ or a backtick`)))
		return
	}
	if len(root.Content) == 0 {
		return
	}
	if root.Content[0].Kind != yaml.MappingNode {
		start.Line++
		p.problems.Add(diag.New(diag.Mistake, start, `front matter must be lines of "key: value"`).WithHint(diag.Unseen(text)))
		return
	}
	(&flattener{page: p, start: start, into: into}).flatten(root.Content[0], "", false)
}

// maxAliases bounds the aliases of lists and mappings that are followed, since they can multiply.
const maxAliases = 100

// A flattener turns a YAML tree into settings.
type flattener struct {
	*page
	start   diag.Pos
	into    settings
	aliases int
}

// follow returns what an alias stands for, and any other node as it is.
func (f *flattener) follow(node *yaml.Node) *yaml.Node {
	if node.Alias != nil && node.Alias.Kind != yaml.ScalarNode {
		if f.aliases++; f.aliases == maxAliases+1 {
			f.problems.Add(diag.New(diag.Mistake, f.start, "front matter follows more than %d aliases", maxAliases))
		}
		if f.aliases > maxAliases {
			return node
		}
	}
	return cmp.Or(node.Alias, node)
}

// flatten adds the keys of a mapping, and then those that it merges with "<<", which yield to any before them.
func (f *flattener) flatten(node *yaml.Node, prefix string, merged bool) {
	var merges []*yaml.Node
	for i := 0; i+1 < len(node.Content); i += 2 {
		name, value := f.follow(node.Content[i]).Value, f.follow(node.Content[i+1])
		key, entry := prefix+strings.ToLower(name), setting{name: name, line: f.start.Line + node.Content[i].Line}
		items := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			items, entry.list = value.Content, true
		}
		switch _, repeated := f.into[key]; {
		case node.Content[i].Tag == "!!merge":
			merges = append(merges, items...)
			continue
		case repeated && merged:
			continue
		case repeated && prefix == "":
			f.problems.Add(diag.New(diag.Mistake, diag.Pos{File: f.in.File, Line: entry.line}, "front matter sets %q twice", name))
		}
		for n, item := range items {
			switch item = f.follow(item); {
			case item.Kind == yaml.ScalarNode && (item.Tag != "!!null" || item.Value == "null" && key == "title"):
				entry.values = append(entry.values, item.Value)
			case item.Kind == yaml.MappingNode && strings.Count(key, ".") < 3 && item == value:
				f.flatten(item, key+".", false)
			case item.Kind == yaml.MappingNode && strings.Count(key, ".") < 3:
				f.flatten(item, key+"."+strconv.Itoa(n)+".", false)
			}
		}
		f.into[key] = entry
	}
	for _, other := range merges {
		f.flatten(f.follow(other), prefix, true)
	}
}

func (p *page) readTOML(text []byte, start diag.Pos, into settings) {
	if err := toml.Unmarshal(text, &struct{}{}); err != nil {
		problem := config.TOMLProblem(text, err, start)
		problem.Msg = "front matter is not valid TOML: " + problem.Msg
		p.problems.Add(problem)
		return
	}
	for entry := range config.TOMLEntries(text) {
		s := setting{name: entry.Key, line: start.Line + entry.Line}
		switch value := entry.Value; {
		case value == nil || value.Kind == unstable.InlineTable:
		case value.Kind == unstable.Array:
			s.list = true
			for items := value.Children(); items.Next(); {
				s.values = append(s.values, string(items.Node().Data))
			}
		default:
			s.values = []string{string(value.Data)}
		}
		into[strings.ToLower(entry.Key)] = s
	}
}
