package measure

import (
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sitegen/internal/diag"
	"sitegen/measure/curl"
)

// A sheet is one page on its way through a run.
type sheet struct {
	Page
	*run
	fences    []*fence
	probes    []*probe
	hiding    []*probe // those that capture a value or mark one as secret
	values    []reference
	constants curl.Values
	captures  map[string]*probe // the last probe so far to set each variable
	jars      map[string]*probe // and to write each cookie jar

	stored   record // as it is on disk
	answered record // what this process has measured
	trials   map[*probe]*trial
	result   PageResult
	problems diag.List
}

// A reference is a {{measure}} with its probe found.
type reference struct {
	diag.Pos
	field
	probe *probe
}

func (s *sheet) report(pos diag.Pos, err error) { s.problems.Add(diag.From(err, diag.Mistake).At(pos)) }

// plan reads the page's fences, values and record.
func (s *sheet) plan() {
	s.constants, s.captures, s.jars = curl.Values{}, map[string]*probe{}, map[string]*probe{}
	for _, source := range s.Fences {
		f := &fence{Fence: source, generated: s.File == ""}
		s.fences = append(s.fences, f)
		s.planFence(f)
		s.probes = append(s.probes, f.probes...)
	}
	setKeys(s.probes)
	setIDs(s.probes)
	setLengthVaries(s.probes)
	// A command that could not be read has no id, and what names it would be reported in vain.
	if s.problems == nil {
		s.link()
	}
	var err error
	if s.stored, err = readRecord(s.Tree, s.Record); err != nil {
		s.report(diag.Pos{File: s.Record, Line: diag.From(err, diag.Mistake).Line}, err)
	}
	s.answered = record{}
	maps.Copy(s.answered, s.Memory.records[s.Record])
}

func (s *sheet) planFence(f *fence) {
	if err := f.readOptions(); err != nil {
		s.report(f.Pos, err)
	}
	script, problems := curl.Parse(f.Pos, f.Text)
	for _, problem := range problems {
		s.report(f.at(problem.Line), problem)
	}
	if len(script.Statements)+len(problems) == 0 {
		s.report(f.Pos, errors.New("the measure fence has no command"))
	}
	s.readLoop(f, script)
	for _, value := range f.turns {
		if f.loop != "" {
			s.constants[f.loop] = value
		}
		first := len(f.probes)
		for _, statement := range script.Statements {
			if err := s.planStatement(f, statement); err != nil {
				s.report(f.at(statement.Line), err)
			}
		}
		for row, p := range f.probes[first:] {
			p.row = row
		}
	}
	delete(s.constants, f.loop)
	if slices.ContainsFunc(f.probes, func(p *probe) bool { return p.inspects != f.probes[0].inspects }) {
		s.report(f.Pos, diag.Wrong("give each a fence of its own", "curl and sitegen inspect make different tables"))
	}
}

func (s *sheet) planStatement(f *fence, statement *curl.Statement) (err error) {
	scope := curl.Scope{Constants: s.constants, ReadFile: s.readFile}
	switch {
	case statement.Defines == siteVariable:
		return errors.New("$SITE is this site, and cannot be set")
	case statement.IsDefinition():
		s.constants[statement.Defines], err = statement.Value(scope)
		return err
	}
	p := probe{Pos: f.at(statement.Line), fence: f, capture: statement.Defines, directives: s.readDirectives(f, statement, s.constants)}
	if statement.Program() == "sitegen" {
		return s.planInspection(p, statement, scope)
	}
	if p.command, err = statement.Command(scope); err == nil {
		err = s.addProbe(&p)
	}
	if p.capture != "" {
		delete(s.constants, p.capture)
		s.captures[p.capture] = &p
	}
	return err
}

func (s *sheet) addProbe(p *probe) (err error) {
	if p.request, err = p.command.Request(nil); err != nil {
		return err
	}
	if err := s.planCookies(p); err != nil {
		return err
	}
	for _, name := range p.command.Variables {
		if source := s.captures[name]; source != nil {
			p.sources, p.usesSite = append(p.sources, source), p.usesSite || source.usesSite
		} else if name == siteVariable {
			p.usesSite = true
		} else {
			p.secrets = append(p.secrets, name)
		}
	}
	p.onSite = p.request.URL.Host == curl.Symbol(siteVariable)
	for _, name := range curl.Symbols(p.request.URL.Host) {
		if s.captures[name] == nil && !p.onSite {
			return diag.Wrong("write the address out, or set "+name+"=https://… in a fence; --target sends it elsewhere",
				"an address cannot come from the environment, and $%s is not set on this page", name)
		}
	}
	if !p.onSite && !p.dynamic() {
		if _, err := s.route(p.request.URL, false); err != nil {
			return err
		}
	}
	if _, err := p.command.Printed(0, nil); err != nil && p.capture != "" {
		return err
	}
	jq := slices.IndexFunc(p.command.Filters, func(f curl.Filter) bool { return f.Path != "" })
	switch {
	case jq >= 0 && (p.command.Include || p.command.Discard):
		return diag.Wrong("leave out -i, -I and -o", "jq would not be given the body alone")
	case p.wait > 0 && (!p.request.Safe() || p.expects == nil):
		return errors.New("wait repeats a GET, HEAD or OPTIONS until its expectations hold, and needs one")
	case p.mirrors != "" && p.request.Method != http.MethodHead:
		return diag.Wrong("send it with -I", "only a HEAD mirrors a GET")
	}
	p.wanted = slices.DeleteFunc(slices.Clone(p.fence.columns), func(f field) bool { return f.kind != "header" && f.kind != "json" })
	p.fence.probes = append(p.fence.probes, p)
	if p.capture != "" || p.marksSecret() {
		s.hiding = append(s.hiding, p)
	}
	return nil
}

// planCookies ties -b FILE to the -c FILE before it. No such file is ever read or written.
func (s *sheet) planCookies(p *probe) (err error) {
	reads, saves := p.command.ReadsJar, p.command.SavesJar
	p.jarFrom = s.jars[reads]
	if saves != "" {
		s.jars[saves] = p
	}
	if p.jarFrom != nil {
		p.request, err = p.request.WithCookies(curl.Masked)
	} else if reads != "" && reads != saves {
		err = diag.Wrong("fill it with -c "+reads+" in an earlier command, or write -b 'name=value'", "nothing on this page has written the cookie file %q, and none is read from disk", reads)
	}
	return err
}

// link finds the probes that mirrors and {{measure}} name.
func (s *sheet) link() {
	named := map[string][]*probe{}
	for _, p := range s.probes {
		if earlier := named[p.name]; p.name != "" && earlier != nil && earlier[0].Pos != p.Pos {
			s.problems.Add(diag.New(diag.Mistake, p.Pos, "the id %q is already used on line %d", p.name, earlier[0].Line))
		}
		for _, id := range slices.Compact([]string{p.name, p.id}) {
			if id != "" && (id == p.name || p.name != "") {
				named[id] = append(named[id], p)
			}
		}
	}
	find := func(pos diag.Pos, id string) []*probe {
		if named[id] == nil {
			hint := diag.DidYouMean(id, slices.Collect(maps.Keys(named)))
			s.problems.Add(diag.New(diag.Mistake, pos, "no probe on this page has the id %q", id).WithHint(hint))
		}
		return named[id]
	}
	for _, p := range s.probes {
		if p.mirrors == "" {
			continue
		}
		// Of a loop's probes, it is the one at the same address.
		for _, get := range find(p.Pos, p.mirrors) {
			if p.mirrored == nil || get.request.URL == p.request.URL && p.mirrored.request.URL != p.request.URL {
				p.mirrored = get
			}
		}
		if p.mirrored != nil && p.mirrored.request.Method != http.MethodGet {
			s.problems.Add(diag.New(diag.Mistake, p.Pos, "%q is not a GET", p.mirrors))
		}
	}
	for _, value := range s.Values {
		id, rest, _ := strings.Cut(strings.TrimSpace(value.Expr), ".")
		f, err := valueField(rest)
		if err != nil {
			s.report(value.Pos, err)
		} else if found := find(value.Pos, id); found != nil {
			s.values = append(s.values, reference{value.Pos, f, found[0]})
			if f.kind == "history" {
				f.kind = "status" // which it is the history of
			}
			if f.kind != "since" {
				found[0].wanted = append(found[0].wanted, f)
			}
		}
	}
}

func valueField(text string) (field, error) {
	end := strings.IndexAny(text+".", ".[")
	kind, name := text[:end], strings.TrimPrefix(text[end:], ".")
	switch {
	case kind == "json" && name == "":
		return newField(kind, "$")
	case kind == "json" || kind == "header" || name == "" && slices.Contains([]string{"status", "body", "event", "since", "history"}, kind):
		return newField(kind, name)
	}
	return field{}, diag.Wrong("write ID.status, ID.header.NAME, ID.json.PATH, ID.body, ID.since or ID.history", "%q is not a part of an answer", text)
}

const maxFile = 16 << 20

// readFile reads an @file: beside the page, else from the site's folder, and never outside it.
func (s *sheet) readFile(name string) ([]byte, error) {
	if path.IsAbs(name) || filepath.IsAbs(name) {
		return nil, errors.New("only files in the site's folder are read")
	}
	if beside := path.Join(path.Dir(s.File), name); s.Tree.IsFile(beside) {
		name = beside
	}
	resolved, _, err := s.Tree.Resolve(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it is neither beside the page nor in the site's folder")
	} else if err != nil {
		return nil, err
	}
	inside, _ := filepath.Rel(s.Tree.Dir, resolved)
	if !filepath.IsLocal(inside) {
		return nil, errors.New("only files in the site's folder are read")
	}
	if strings.Contains("/"+filepath.ToSlash(inside)+"/"+path.Clean(name), "/.") {
		return nil, errors.New("dot files are never read")
	}
	return s.Tree.Read(name, maxFile)
}
