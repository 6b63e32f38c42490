package curl

import (
	"cmp"
	"crypto/sha256"
	"crypto/x509"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"sitegen/internal/diag"
	"sitegen/internal/wire"
)

// A Command is one curl command with what follows it in its pipeline.
type Command struct {
	Shown       string   // for a page: constants are put in, and typed credentials masked
	URL         string   // with its symbols
	Variables   []string // the names of its symbols, sorted
	Credentials []string // the values that Shown masks, cookies aside
	Digest      [32]byte // of its words and files

	MaxTime      time.Duration // 0 if it sets none
	Follow       bool
	MaxRedirects int
	Fail         bool

	KeepsCookies       bool   // it sends back the cookies that it is given
	ReadsJar, SavesJar string // the files that -b and -c name

	Include  bool // the head is printed
	Discard  bool // the body is not
	WriteOut string
	Filters  []Filter

	method, user, bearer, byteRange string
	agent, referer                  *string
	headers, cookies                []string
	data, query                     []piece
	form                            []formPart
	upload                          *piece
	uploadName                      string
	keepPost                        []int // the redirects that leave a POST as it is
	head, get, json, compressed     bool
	insecure, globOff, pathAsIs     bool
	protocol                        wire.Protocol
	roots                           *x509.CertPool
}

// A reader builds a command from a statement.
type reader struct {
	Command
	scope     Scope
	stdin     *piece
	current   *arg   // the word that holds the value being read
	rewritten []*arg // the words of redirections that are not shown as typed
	inputs    []string
}

// Command reads the statement as a curl pipeline.
func (s *Statement) Command(scope Scope) (*Command, error) {
	if s.Program() != "curl" {
		return nil, s.notCurl()
	}
	r := &reader{scope: scope, Command: Command{MaxRedirects: 50}}
	for _, to := range s.stages[0].Redirs {
		if err := r.redirect(to); err != nil {
			return nil, err
		}
	}
	var all []*arg
	for i, stage := range s.stages {
		args, err := scope.args(stage)
		switch {
		case err != nil:
		case i == 0:
			err = r.readFlags(args[1:])
			r.inputs = append(r.inputs, textsOf(args)...)
		case stage.Redirs != nil:
			err = diag.Wrong("", "only curl itself can be redirected")
		default:
			var filter Filter
			filter, err = newFilter(textsOf(args))
			r.Filters = append(r.Filters, filter)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, args...)
	}
	if err := r.check(); err != nil {
		return nil, err
	}
	r.Variables = Symbols(strings.Join(textsOf(all), " "))
	if r.stdin != nil {
		r.inputs = append(r.inputs, r.stdin.text)
		r.Variables = append(r.Variables, Symbols(r.stdin.text)...)
	}
	r.Variables = slices.Compact(slices.Sorted(slices.Values(r.Variables)))
	r.Shown = s.shown(append(all, r.rewritten...))
	digest := sha256.New()
	for _, input := range r.inputs {
		// A checkout with other line ends must not make a probe look edited.
		_, _ = io.WriteString(digest, strings.ReplaceAll(input, "\r\n", "\n")+"\x00")
	}
	digest.Sum(r.Digest[:0])
	return &r.Command, nil
}

var programName = regexp.MustCompile(`^[a-z][\w.-]*$`)

// notCurl words what is wrong with a line that starts with something else.
func (s *Statement) notCurl() error {
	first := words(s.stages[0])[0]
	program, hint := s.source[first.Pos().Offset():first.End().Offset()], "a measure fence holds curl commands and sitegen inspect mcp"
	if strings.HasPrefix(program, "-") {
		hint = `end the line above with \ and nothing after it`
	} else if !programName.MatchString(program) {
		hint = "if this is a command's output, remove it: the answer is measured"
	}
	return diag.Wrong(hint, "%.40q is never run", program)
}

var (
	emptyBrackets = regexp.MustCompile(`\[\]|^(\w+://)?([^/@]*@)?\[[0-9a-fA-F:.]+(%[^\]]*)?\]`)
	writeOutName  = regexp.MustCompile(`%(header)?\{([^}]*)\}`)
)

func (r *reader) check() error {
	bodies := 0
	for _, has := range []bool{r.data != nil && !r.get, r.form != nil, r.upload != nil, r.head} {
		if has {
			bodies++
		}
	}
	switch {
	case r.URL == "":
		return diag.Wrong("", "the command has no address")
	case bodies > 1 || r.get && r.form != nil:
		return diag.Wrong("", "curl takes only one of -d, -F, -T and -I")
	case r.KeepsCookies && wire.Header(r.headers).Has("cookie"):
		return diag.Wrong("write -b 'name=value'", "a cookie header cannot be typed beside a cookie jar")
	case !r.globOff && strings.ContainsAny(emptyBrackets.ReplaceAllString(r.URL, ""), "{}[]"):
		return diag.Wrong("fill in the placeholder, or add -g to send braces and brackets as they are", "curl would expand this address as a glob")
	}
	return nil
}

func (r *reader) setURL(address string) error {
	if r.URL != "" {
		hint := "a command takes one address; check its quotes"
		if strings.TrimSpace(address) == "" || strings.TrimSpace(r.URL) == "" {
			hint = `remove the space after \ at the end of the line`
		} else if strings.ContainsAny(r.URL+address, "“”‘’–—\u00a0") {
			hint = "replace typographic quotes, dashes and spaces with plain ones"
		}
		return diag.Wrong(hint, "the command has more than one address")
	}
	r.URL = address
	if match := userinfo.FindStringSubmatch(address); match != nil {
		r.mask(match[1]+r.hide(match[2])+address[len(match[0])-1:], address)
	}
	return nil
}

// file returns a file's text. The name "-" is standard input.
func (r *reader) file(name string) (piece, error) {
	switch {
	case name == "-" && r.stdin != nil:
		return *r.stdin, nil
	case name == "-":
		return piece{}, diag.Wrong("give it a here-document: <<'EOF'", "the command reads standard input, and has none")
	case Symbols(name) != nil:
		return piece{}, diag.Wrong("", "a file's name cannot come from a secret or a captured value")
	case r.scope.ReadFile == nil:
		return piece{}, diag.Wrong("", "no file can be read here")
	}
	data, err := r.scope.ReadFile(name)
	if err != nil {
		return piece{}, fmt.Errorf("cannot read %s: %w", name, err)
	}
	r.inputs = append(r.inputs, string(data))
	return piece{text: string(data), file: true}, nil
}

// Printed returns what -w prints for an answer. Any name but the few that do not vary is an error.
func (c *Command) Printed(status int, header wire.Header) (printed string, err error) {
	format := strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t").Replace(c.WriteOut)
	return writeOutName.ReplaceAllStringFunc(format, func(found string) string {
		switch name := writeOutName.FindStringSubmatch(found); {
		case name[1] != "":
			return cmp.Or(header.Values(name[2])...)
		case name[2] == "http_code" || name[2] == "response_code":
			return fmt.Sprint(status)
		case name[2] == "content_type":
			return header.Get("content-type")
		}
		err = diag.Wrong("%header{NAME}, %{http_code} and %{content_type} can", "%s cannot be captured", found)
		return ""
	}), err
}

// Get returns the command that only fetches an address, to be shown as shown.
func Get(address, shown string) *Command {
	return &Command{Shown: shown, URL: address, Variables: Symbols(address), Digest: sha256.Sum256([]byte(address))}
}
