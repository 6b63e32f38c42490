package measure

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"sitegen/internal/diag"
	"sitegen/measure/curl"
	"sitegen/measure/jsontext"
)

// An Inspection is what an MCP endpoint speaks. It is recorded as a JSON body, so that
// expectations, values and drift work on it as on any answer.
type Inspection struct {
	Transport string   `json:"transport"`
	Versions  []string `json:"versions"`
	PostOnly  bool     `json:"post_only"`
	Sessions  bool     `json:"sessions"`
	Outage    string   `json:"-"` // why nothing could be told, if that is so
}

// planInspection makes a probe of each address of "sitegen inspect mcp URL…".
func (s *sheet) planInspection(p probe, statement *curl.Statement, scope curl.Scope) error {
	args, shown, err := statement.Args(scope)
	if err != nil {
		return err
	}
	if len(args) < 4 || args[1] != "inspect" || args[2] != "mcp" {
		return errors.New("of sitegen's commands, only sitegen inspect mcp URL… can stand in a fence")
	}
	for _, address := range args[3:] {
		one := p
		one.inspects, one.command = true, curl.Get(address, shown)
		if address == "" || address[0] == '-' || slices.ContainsFunc(one.command.Variables, func(name string) bool { return name != siteVariable }) {
			return errors.New("in a fence, sitegen inspect mcp takes addresses only: no flag, secret or captured value")
		}
		if err := s.addProbe(&one); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) inspect(ctx context.Context, p *probe, hop *curl.Hop) (*reply, error) {
	way, err := s.route(hop.URL, p.onSite)
	if err != nil {
		return nil, err
	}
	release, err := s.origin(way).acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	client := s.client.Confined(way.url, way.via)
	client.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
		if len(earlier) > 5 || next.URL.Host != earlier[0].URL.Host {
			return http.ErrUseLastResponse
		}
		return nil
	}
	found := s.Inspect(ctx, client, way.url.String())
	r := &reply{answer: answer{Body: body(jsontext.Encode(found))}, hop: hop, elsewhere: way.to != ""}
	if found.Outage != "" && (p.expects == nil || !s.satisfies(p, r)) {
		return nil, starting{diag.New(diag.Outage, diag.Pos{}, "%s", found.Outage)}
	}
	return r, nil
}
