package measure

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"sitegen/internal/diag"
	"sitegen/internal/wire"
	"sitegen/measure/curl"
)

// siteVariable is the variable that holds this site's address.
const siteVariable = "SITE"

// A probe is one command of a page, at one turn of its fence.
type probe struct {
	diag.Pos
	directives
	fence *fence
	row   int // its command's number in the fence
	id    string

	command  *curl.Command
	request  *curl.Hop // with symbols for secrets and captured values
	inspects bool      // it stands for "sitegen inspect mcp", and command only holds the address
	capture  string    // the variable that it sets
	onSite   bool      // it is sent to $SITE
	usesSite bool      // it names $SITE, or a value that came from it
	sources  []*probe  // those that capture its variables
	secrets  []string  // its other variables
	jarFrom  *probe    // the last one to write the cookie jar that it reads
	mirrored *probe
	wanted   []field // what columns and prose show of it

	lengthVaries bool // the length of its body says nothing of what is recorded

	key, rulesKey  string // of what is sent, and of what becomes of the answer
	checksKey      string // of what must hold of it, if anything
	chosen, needed bool   // it is to be measured; it is sent only for the sake of another
}

func (p *probe) due() bool { return p.chosen || p.needed }

// dynamic reports whether the probe's origin comes from an earlier answer.
func (p *probe) dynamic() bool { return !p.onSite && curl.Symbols(p.request.URL.Host) != nil }

// address returns the probe's address with $NAME for each variable.
func (p *probe) address() string {
	address := p.request.URL.String()
	if strings.HasPrefix(p.command.URL, curl.Symbol(siteVariable)) || p.dynamic() && !strings.Contains(p.command.URL, "://") {
		address = strings.TrimPrefix(address, "http://")
		if p.request.URL.Target == "/" && !strings.HasSuffix(p.command.URL, "/") {
			address = strings.TrimSuffix(address, "/")
		}
	}
	return curl.Readable(address)
}

// title names the probe in messages: its method and path.
func (p *probe) title() string {
	switch {
	case p.inspects:
		return "inspect " + p.address()
	case p.dynamic():
		return p.request.Method + " " + p.address()
	}
	return curl.Readable(p.request.Method + " " + p.request.URL.Target)
}

// rpcMethod returns the JSON-RPC method that the probe calls, with a tool's name if it has one.
func (p *probe) rpcMethod() string {
	var call struct {
		JSONRPC, Method string
		Params          struct{ Name string }
	}
	if _ = json.Unmarshal(p.request.Body, &call); call.JSONRPC == "" {
		return ""
	}
	return curl.Readable(strings.TrimSpace(call.Method + " " + call.Params.Name))
}

// headFiltered reports whether the head of the answer goes through the command's pipe.
func (p *probe) headFiltered() bool { return p.command.Include && p.command.Filters != nil }

// keeps reports whether the probe's stored answer has all of a field.
func (p *probe) keeps(f field, stored *answer) bool {
	switch {
	case f.kind == "status":
		return stored.Status != 0
	case p.fence.view == "none":
		return false
	case f.kind == "header":
		return p.fence.view != "body" && !p.headFiltered()
	}
	return !p.command.Discard && p.command.Filters == nil && stored.Remark == ""
}

// setKeys ties each probe to its entry. Commands that are sent alike are told apart by their number,
// and by how many there are: once one is removed, another must not show its answer.
func setKeys(probes []*probe) {
	digest := func(parts ...any) string { return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", parts))) }
	alike := map[string][]*probe{}
	for _, p := range probes {
		key := digest(p.command.Digest[:], fmt.Sprint(p.inspects))
		alike[key] = append(alike[key], p)
		view := strings.Replace(p.fence.view, "exchange", "table", 1)
		p.rulesKey = digest(slices.Sorted(slices.Values(p.rules)), fmt.Sprint(p.command.Filters, p.command.Discard), p.capture, view)[:8]
		if p.checks != nil {
			p.checksKey = digest(slices.Sorted(slices.Values(p.checks)))[:8]
		}
	}
	for key, group := range alike {
		for i, p := range group {
			if p.key = key; len(group) > 1 {
				p.key = fmt.Sprintf("%s-%d/%d", key, i+1, len(group))
			}
		}
	}
}

// setLengthVaries marks the probes whose bodies are masked or narrowed, and each HEAD of a masked one.
func setLengthVaries(probes []*probe) {
	masked := map[wire.URL]bool{}
	for _, p := range probes {
		if p.varies.touchBody() || p.secret.touchBody() {
			p.lengthVaries, masked[p.request.URL] = true, true
		}
	}
	for _, p := range probes {
		p.lengthVaries = p.lengthVaries || p.onSite || p.command.Filters != nil || p.request.Method == http.MethodHead && masked[p.request.URL]
	}
}

// setIDs gives each probe its id: the author's, or one made from its request.
func setIDs(probes []*probe) {
	taken := map[string]int{}
	for _, p := range probes {
		if p.name != "" && taken[p.name] == 0 {
			p.id, taken[p.name] = p.name, 1
		}
	}
	for _, p := range probes {
		base := p.name
		if base == "" {
			words := strings.FieldsFunc(strings.ToLower(strings.Split(p.title(), "?")[0]), func(r rune) bool { return r > 0x7f || !isWordByte(byte(r)) })
			base = strings.Join(words[:min(len(words), 6)], "-")
		}
		for p.id == "" {
			if taken[base]++; taken[base] == 1 {
				p.id = base
			} else if id := fmt.Sprintf("%s-%d", base, taken[base]); taken[id] == 0 {
				p.id, taken[id] = id, 1
			}
		}
	}
}

// sameResource reports whether two probes go to one address, whatever their queries.
func sameResource(a, b wire.URL) bool { return a.Origin() == b.Origin() && a.Path() == b.Path() }
