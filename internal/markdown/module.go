package markdown

import (
	"bytes"
	"cmp"
	"html"
	"path"
	"regexp"
	"strings"
)

// An MDX page is a module: what it imports and exports is put in place before it is parsed.

var (
	namedImports = regexp.MustCompile(`\{[^{}]*\}`)
	namedImport  = regexp.MustCompile(`([\w$]+)(?:\s+as\s+([\w$]+))?`)
)

// addImport notes the names that a statement brings in.
func (f *file) addImport(statement, name, from string) {
	if f.imports == nil {
		f.imports = map[string]string{}
	}
	if f.ownImports == nil {
		f.ownImports, f.renamed = map[string]string{}, map[string]string{}
	}
	if f.mdx = true; name != "" {
		f.imports[name], f.ownImports[name] = from, from
	}
	if theme, ok := strings.CutPrefix(from, "@theme/"); ok {
		f.rename(name, path.Base(theme))
	}
	var exports map[string]constant
	names := namedImport.FindAllStringSubmatch(namedImports.FindString(statement), -1)
	if names != nil && markdownFileName.MatchString(from) {
		_, text, _, _ := f.read(inclusion{name: from}) // a name that is not found stays as typed
		exports = exportsOf(text)
	}
	for _, match := range names {
		switch exported, local := match[1], cmp.Or(match[2], match[1]); {
		case exported == "default", exported == "Content" && markdownFileName.MatchString(from): // the second is Astro's
			f.imports[local], f.ownImports[local] = from, from
		case exports[exported] != nil:
			f.constants()[local] = exports[exported]
		default:
			f.rename(local, exported)
		}
	}
}

// rename notes that a known component is imported under a name that means nothing.
func (f *file) rename(local, exported string) {
	isKnown := func(name string) bool { return blockFor(tag{name: name}) != nil || isInline(tag{name: name}) }
	if isKnown(exported) && !isKnown(local) {
		f.renamed[local] = exported
	}
}

// component expands the components that are includes: an imported partial, Mintlify's <Snippet>,
// and the <Code> of Starlight and <CodeBlock> of Docusaurus.
func (f *file) component(t tag) {
	switch from := cmp.Or(f.ownImports[t.name], f.imports[t.name]); {
	case f.renamed[t.name] != "":
		start := t.start + bytes.Index(f.text[t.start:], []byte(t.name))
		f.substitute(span{start, start + len(t.name)}, f.renamed[t.name])
	case markdownFileName.MatchString(from) && t.closing:
		f.substitute(t.span, "")
	case t.closing:
		f.partSiblings(t)
	case markdownFileName.MatchString(from):
		children, whole := f.childrenOf(t)
		if text := bytes.TrimSpace(dedent(children)); len(text) > 0 {
			t.attrs = append(t.attrs, attr{name: "children", raw: html.EscapeString(string(text))})
		}
		f.include(whole, inclusion{name: from, partial: &t})
	case t.name == "Snippet" && t.get("file") != "":
		f.include(t.span, inclusion{name: "/snippets/" + strings.TrimPrefix(t.get("file"), "/snippets/")})
	case t.name == "Code":
		code, _ := t.find("code")
		if children, whole := f.childrenOf(t); len(bytes.TrimSpace(children)) == 0 {
			f.codeComponent(t, whole, code)
		}
	case strings.Contains(t.name, "CodeBlock"):
		children, whole := f.childrenOf(t)
		code := attr{raw: string(children)}
		if script, ok := strings.CutPrefix(strings.TrimSpace(code.raw), "{"); ok {
			code = attr{raw: strings.TrimSuffix(script, "}"), expression: true}
		} else if strings.Contains(code.raw, "```") {
			return
		}
		f.codeComponent(t, whole, code)
	}
}

// partSiblings gives a line of its own to a block that follows another's closing tag, as in </Tab><Tab>.
func (f *file) partSiblings(closer tag) {
	start := scanWhile(f.text, closer.end, func(c byte) bool { return c == ' ' })
	if !bytes.HasPrefix(f.text[start:], []byte("<"+closer.name)) {
		return
	}
	before := lineBefore(f.text, closer.start)
	first, ok := scanTag(f.text, closer.start-len(before)+len(lineMargin.Find(before)))
	isBlock := func(t tag) bool { b := blockFor(t); return b != nil && b.construct != group }
	if ok && f.text[first.start] == '<' && isBlock(first) && isBlock(closer) {
		f.substituteLines(span{closer.end, start}, "\n")
	}
}

// childrenOf returns what is between a tag and its closing tag, and the range of all three.
func (f *file) childrenOf(t tag) (children []byte, whole span) {
	if closer := "</" + t.name + ">"; !t.selfClosed {
		if children, _, closed := bytes.Cut(f.text[t.end:min(len(f.text), t.end+maxTag)], []byte(closer)); closed {
			return children, span{t.start, t.end + len(children) + len(closer)}
		}
	}
	return nil, t.span
}

// codeComponent makes a fence of code that is a string, an exported string or an imported file.
func (f *file) codeComponent(t tag, whole span, code attr) {
	_, class, _ := strings.Cut(t.get("className"), "language-")
	class, _, _ = strings.Cut(class, " ")
	info := strings.TrimSpace(cmp.Or(t.get("lang", "language"), class, "text") + " " + oneLine(t.get("meta", "metastring")))
	title, _ := t.find("title")
	if title := cmp.Or(title.text(), f.constant(title.raw)); title != "" {
		info += ` title="` + title + `"`
	}
	text := cmp.Or(code.text(), f.constant(code.raw))
	if from := f.imports[strings.TrimSpace(code.raw)]; text == "" && from != "" {
		from, _, _ = strings.Cut(from[strings.LastIndex(from, "!")+1:], "?")
		f.include(whole, inclusion{name: from, fence: info})
	} else if text != "" {
		f.substituteLines(whole, fenced(info, text))
	}
}

var exportedConstant = regexp.MustCompile("(?m)^export const ([\\w$]+) =\\s*[\"'`{]")

// A constant is an object's strings by their names, or one string under "".
type constant map[string]string

// exportsOf returns the constants that need no JavaScript to be run.
func exportsOf(text []byte) map[string]constant {
	exports := map[string]constant{}
	for _, match := range exportedConstant.FindAllSubmatchIndex(text, -1) {
		name, script := string(text[match[2]:match[3]]), text[match[1]-1:]
		if script[0] == '{' {
			exports[name] = membersOf(string(script[:scanBrackets(script, 0)]))
			continue
		}
		end := scanString(script, 0)
		if rest := bytes.TrimLeft(script[end:], " \t"); !bytes.HasPrefix(rest, []byte("+")) && !bytes.HasPrefix(rest, []byte(".")) {
			value, _ := literal(string(script[:end]))
			exports[name] = constant{"": value}
		}
	}
	return exports
}

func (f *file) constants() map[string]constant {
	if f.exports == nil {
		f.exports = exportsOf(f.text)
	}
	return f.exports
}

// constant returns the string that "name" or "name.member" stands for, or "".
func (f *file) constant(expression string) string {
	name, member, _ := strings.Cut(strings.TrimSpace(expression), ".")
	return f.constants()[name][member]
}

var (
	constantUse = regexp.MustCompile(`^\{([A-Za-z_][\w.]*)\}`)
	ownsBraces  = regexp.MustCompile(`(?:[\\$^_{}]|\\[A-Za-z]+)$`) // an escape, a template or math
)

// useConstant puts a string in place of the {name} at text[i], and reports whether there is one.
func (f *file) useConstant(i int) bool {
	match := constantUse.FindSubmatch(f.text[i:min(len(f.text), i+200)])
	if match == nil || !f.mdx {
		return false
	}
	value := f.constant(string(match[1]))
	if value == "" || strings.Contains(value, "${") || ownsBraces.Match(f.text[max(0, i-20):i]) {
		return false
	}
	f.substitute(span{i, i + len(match[0])}, asExpression(value))
	return true
}

// asExpression writes a string in the form that means the same in a sentence and as an attribute's value.
func asExpression(value string) string {
	return `{"` + stringEscaper.Replace(value) + `"}`
}

var propUse = regexp.MustCompile(`(=?)\{ *(props\.)?([\w-]+) *\}`)

// withProps gives a partial the values of its tag's attributes, outside code.
func withProps(text []byte, t tag) (filled []byte) {
	size := len(text)
	for r := range runs(text) {
		filled = append(filled, propUse.ReplaceAllFunc(text[r.start:r.end], func(use []byte) []byte {
			match := propUse.FindSubmatch(use)
			prop, found := t.find(string(match[3]))
			switch size += len(prop.raw); {
			case !found && len(match[2]) == 0 || r.kind != inProse || size > maxExpanded:
				return use
			case len(match[1]) > 0:
				return []byte("=" + asExpression(prop.text()))
			}
			return []byte(prop.text())
		})...)
	}
	return filled
}
