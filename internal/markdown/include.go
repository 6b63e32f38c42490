package markdown

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sitegen/internal/diag"
	"sitegen/internal/mdtext"
	"sitegen/internal/source"
)

// An inclusion is what an include directive asks for, in any dialect.
type inclusion struct {
	name    string
	part    part
	fence   string // if set, the text is code, to be fenced with this info string
	inCode  bool   // the directive is itself within code
	from    start  // where the name is tried from
	ifFound bool   // without such a file the directive is only a sample of the syntax
	partial *tag   // has the values for a partial's {name} and {props.name}
}

// A start is where a tool looks for an include.
type start int

const (
	fromFile         start = iota
	fromRoot               // the site's folder and the pages', then the including file
	fromFileThenRoot       // the including file, then those
)

// A part is a named region of a file, a range of its lines, what lies between two texts, or with none the whole.
type part struct{ region, first, last, after, before string }

// cutParts reads "file:2:10", "file:2", "file::10", "file:region" and "file:1:2,5:6".
func cutParts(argument string) (name string, parts []part) {
	name, selectors, _ := strings.Cut(argument, ":")
	if strings.HasPrefix(selectors, "//") {
		return argument, []part{{}}
	}
	for selector := range strings.SplitSeq(selectors, ",") {
		first, last, isRange := strings.Cut(selector, ":")
		switch _, err := strconv.Atoi(first); {
		case isRange:
			parts = append(parts, part{first: first, last: last})
		case err == nil:
			parts = append(parts, part{first: first, last: first})
		default:
			parts = append(parts, part{region: first})
		}
	}
	return name, parts
}

// include puts a file in place of a directive.
func (f *file) include(directive span, in inclusion) {
	margin := f.marginAt(directive.start)
	f.copyTo(directive.start)
	name, text, line, err := f.read(in)
	if len(f.doc.Includes) > maxIncludes {
		f.refuse(fmt.Sprintf("the page has more than the limit of %d includes", maxIncludes))
	}
	through := append(slices.Clone(f.through), f.name)
	inner := &file{page: f.page, name: name, text: text, line: line, margin: margin, through: through}
	switch {
	case f.overLimit:
	case errors.Is(err, source.ErrTooLarge):
		f.refuse(fmt.Sprintf("cannot include %q: %v", in.name, err))
	case err != nil && in.ifFound:
		f.copyTo(directive.end)
	case err != nil:
		f.problems.Add(diag.New(diag.Flaw, f.here(), "cannot include %q: %v", in.name, err))
		if in.inCode {
			f.copyTo(directive.end)
		}
	case in.fence != "":
		inner.emit([]byte(strings.TrimSuffix(mdtext.Fence(in.fence, string(text)), "\n")), true)
	case in.inCode:
		inner.copyTo(len(text))
	case slices.Contains(through, name) && in.part == part{}:
		f.refuse("includes go round in a circle: " + strings.Join(append(through, name), " → "))
	case len(through) > maxIncludeDepth:
		f.refuse(fmt.Sprintf("includes are deeper than the limit of %d", maxIncludeDepth))
	default:
		inner.expand()
	}
	f.skipTo(max(f.copied, directive.end))
}

// read returns the file that an inclusion means, the text wanted of it, and that text's first line.
func (f *file) read(in inclusion) (name string, text []byte, line int, err error) {
	if strings.Contains(in.name, "://") {
		return "", nil, 0, errors.New("a build fetches nothing")
	}
	err = fs.ErrNotExist
	for _, name = range f.candidates(in) {
		f.doc.Includes = append(f.doc.Includes, name)
		if text, err = f.options.Tree.ReadText(name, MaxSize); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("there is no such file")
	}
	if err != nil {
		return "", nil, 0, err
	}
	text, line = withoutNUL(text), 1
	if f.isDraft(name, text) {
		return "", nil, 0, errors.New("it is a draft")
	}
	if markdownFileName.MatchString(name) && in.fence == "" && !in.inCode && in.part.first+in.part.last == "" {
		if _, _, _, body := cutFrontMatter(text); body != nil {
			text, line = body, 1+bytes.Count(text[:len(text)-len(body)], []byte("\n"))
		}
	}
	text, skipped, err := in.part.of(text, markdownFileName.MatchString(name))
	if in.partial != nil {
		text = withProps(text, *in.partial)
	}
	if in.part.region != "" && in.fence != "" {
		text = dedent(text)
	}
	return name, bytes.TrimSuffix(text, []byte("\n")), line + skipped, err
}

// isDraft reports whether a name leads to a page that calls itself a draft. Hugo's other ways to keep a page back are how it marks partials.
func (f *file) isDraft(name string, text []byte) bool {
	if name = f.options.Tree.RealName(name); !markdownFileName.MatchString(name) || strings.Contains("/"+strings.TrimSuffix(name, "_index.md"), "/_") {
		return false
	}
	other := &page{Parser: f.Parser, doc: &Document{}}
	_, _, meta := other.frontMatter(text)
	return other.isOn(meta.get("draft"))
}

// candidates returns the files that a name may mean, by where each tool starts from.
func (f *file) candidates(in inclusion) []string {
	tree := f.options.Tree
	if tree == nil {
		return nil
	}
	root, _ := filepath.Rel(tree.Dir, tree.Root)
	content, name := f.options.Content, strings.ReplaceAll(strings.TrimSpace(in.name), `\`, "/")
	starts := []string{path.Dir(f.name)}
	if alias, rest, ok := strings.Cut(name, "/"); ok && slices.Contains([]string{"", "@", "@site", "~"}, alias) {
		starts, name = []string{content, ".", path.Dir(content), "website", "src", filepath.ToSlash(root)}, rest
	} else if in.from == fromRoot {
		starts = slices.Concat(f.options.Snippets, []string{".", path.Dir(content), content, path.Dir(f.name), filepath.ToSlash(root)})
	} else if in.from == fromFileThenRoot {
		starts = append(starts, content, path.Dir(content), ".")
	}
	for i, start := range starts {
		starts[i] = path.Join(start, name)
	}
	return starts
}

// regionMark matches the comments that open and close a region: mdBook's, VitePress's and MkDocs'.
var regionMark = regexp.MustCompile(`(?:\bANCHOR(_END)?:\s*|^[^\w"]*#\s?(end)?region\b[ \t]*|8<-+\s*\[(?:start|(end)):\s*)([\w.-]*\w)?`)

// of returns the part's lines without the marks of regions, and how many lines are before it.
func (p part) of(text []byte, isMarkdown bool) (selected []byte, skipped int, err error) {
	if p.after+p.before != "" {
		return p.between(text)
	}
	hasRange := p.first+p.last != ""
	if p.region != "" || !hasRange && bytes.Contains(text, []byte("8<-- [")) {
		whole := text
		if text, skipped, err = regionOf(whole, p.region); err != nil && isMarkdown {
			if section, found := sectionOf(whole, p.region); found {
				text, skipped, err = whole[section.start:section.end], bytes.Count(whole[:section.start], []byte("\n")), nil
			}
		}
	}
	if err != nil || !hasRange {
		return text, skipped, err
	}
	lines := slices.Collect(bytes.Lines(text))
	first, firstErr := strconv.Atoi(cmp.Or(p.first, "1"))
	last, lastErr := strconv.Atoi(cmp.Or(p.last, strconv.Itoa(len(lines))))
	switch first = max(first, 1); {
	case first > len(lines):
		return nil, 0, fmt.Errorf("it has no line %d", first)
	case firstErr != nil || lastErr != nil || last < first || strings.HasPrefix(p.first, "-"):
		return nil, 0, fmt.Errorf("%q is not a range of lines", p.first+":"+p.last)
	}
	return bytes.Join(lines[first-1:min(last, len(lines))], nil), skipped + first - 1, nil
}

// regionOf returns a region's lines, or with no name all lines, without the marks.
func regionOf(text []byte, name string) (selected []byte, skipped int, err error) {
	number, inside, depth := 0, name == "", 0
	for line := range bytes.Lines(text) {
		number++
		mark := regionMark.FindSubmatch(line)
		switch isEnd := mark != nil && len(mark[1])+len(mark[2])+len(mark[3]) > 0; {
		case mark == nil:
			if inside {
				selected = append(selected, line...)
			}
		case !inside && !isEnd && string(mark[4]) == name:
			inside, skipped = true, number
		case !inside || name == "":
		case isEnd && (string(mark[4]) == name || len(mark[4]) == 0 && depth == 0):
			return selected, skipped, nil
		case isEnd:
			depth--
		default:
			depth++
		}
	}
	if !inside {
		return nil, 0, fmt.Errorf("it has no region %q", name)
	}
	return selected, skipped, nil
}

var headingLine = regexp.MustCompile(`(?m)^(#{1,6}) +(.*?)(?: *\{#([^\s}]+)\})? *$`)

// sectionOf finds what is under the heading with an anchor, which VitePress includes like a region.
func sectionOf(text []byte, anchor string) (section span, found bool) {
	level, step := 0, 0
	for r := range runs(text) {
		if r.kind == inFence || r.kind == onFenceLine {
			continue
		}
		for i := r.start; i < r.end; i += step {
			line, _, _ := bytes.Cut(text[i:r.end], []byte("\n"))
			if step = len(line) + 1; text[i] != '#' || i > 0 && text[i-1] != '\n' {
				continue
			}
			line, _, _ = bytes.Cut(text[i:], []byte("\n")) // with its code spans
			switch match := headingLine.FindSubmatch(line); {
			case match == nil:
			case found && len(match[1]) <= level:
				return span{section.start, i}, true
			case !found && cmp.Or(string(match[3]), VitePress.slug(string(match[2]))) == anchor:
				section, level, found = span{min(len(text), i+len(line)+1), len(text)}, len(match[1]), true
			}
		}
	}
	return section, found
}

func (p part) between(text []byte) (selected []byte, skipped int, err error) {
	head, selected, found := bytes.Cut(text, []byte(p.after))
	if !found {
		return nil, 0, fmt.Errorf("it has no %q", p.after)
	}
	if p.before != "" {
		if selected, _, found = bytes.Cut(selected, []byte(p.before)); !found {
			return nil, 0, fmt.Errorf("it has no %q", p.before)
		}
	}
	return selected, bytes.Count(head, []byte("\n")), nil
}

func dedent(text []byte) []byte {
	common := len(text)
	for line := range bytes.Lines(text) {
		if content := bytes.TrimLeft(line, " \t"); len(bytes.TrimSpace(content)) > 0 {
			common = min(common, len(line)-len(content))
		}
	}
	var out []byte
	for line := range bytes.Lines(text) {
		out = append(out, line[min(common, len(line)-1):]...)
	}
	return out
}
