package main

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"sitegen/internal/inspect/sitecheck"
	"sitegen/internal/serve"
)

// A siteFault answers a request in place of the honest server, which it may ask.
type siteFault func(w http.ResponseWriter, r *http.Request, honest http.Handler)

// at answers the addresses that end in suffix with a status, a type and a body.
func at(suffix string, status int, mediaType, body string) siteFault {
	return func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
		if !strings.HasSuffix(r.URL.Path, suffix) {
			honest.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", mediaType)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// altering changes each honest answer on its way out.
func altering(alter func(r *http.Request, answer *httptest.ResponseRecorder)) siteFault {
	return func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
		answer := httptest.NewRecorder()
		honest.ServeHTTP(answer, r)
		answer.Header().Del("Content-Length")
		alter(r, answer)
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes())
	}
}

func replacing(suffix, old, text string) siteFault {
	return altering(func(r *http.Request, answer *httptest.ResponseRecorder) {
		if strings.HasSuffix(r.URL.Path, suffix) {
			answer.Body = bytes.NewBufferString(strings.ReplaceAll(answer.Body.String(), old, text))
		}
	})
}

// accepting changes each Accept header on its way in.
func accepting(change func(accept string) string) siteFault {
	return func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
		r.Header.Set("Accept", change(r.Header.Get("Accept")))
		honest.ServeHTTP(w, r)
	}
}

// carelessCache answers each address in the form that was first asked of it.
func carelessCache() siteFault {
	var first sync.Map
	return func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
		if r.Method == http.MethodGet {
			accept, _ := first.LoadOrStore(r.URL.String(), r.Header.Get("Accept"))
			r.Header.Set("Accept", accept.(string))
		}
		honest.ServeHTTP(w, r)
	}
}

// inspectSite returns the exit status, and the checks that failed.
func inspectSite(t *testing.T, url string) (status int, failed []string, report string) {
	command := exec.Command("sitegen", "inspect", "site", "--json", url)
	out, _ := command.Output()
	for line := range bytes.Lines(out) {
		var finding sitecheck.Finding
		if err := json.Unmarshal(line, &finding); err != nil || finding.Status == sitecheck.Fail && finding.Fix == "" {
			t.Errorf("not a finding with a fix: %s", line)
		}
		if finding.Status == sitecheck.Fail {
			failed, report = append(failed, finding.Check), report+string(line)
		}
	}
	return command.ProcessState.ExitCode(), slices.Compact(failed), report
}

func TestInspectSiteFindsEachFault(t *testing.T) {
	t.Parallel()
	var fault atomic.Pointer[siteFault]
	honest := serve.New(serve.Options{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*fault.Load())(w, r, honest) }))
	defer server.Close()
	d := buildFor(t, "sitegen", server.Listener.Addr().String(), "/docs")
	if _, err := honest.Follow(d.out); err != nil {
		t.Fatal(err)
	}
	const page = "<!doctype html><title>App</title>"
	for _, c := range []struct {
		name, want string
		fault      siteFault
	}{
		{"no fault", "", at("never", 0, "", "")},
		{"built for another path", "address", replacing("/docs/", `rel="canonical" href="`+d.url, `rel="canonical" href="`+server.URL)},
		{"no llms.txt", "indexes", at("/llms.txt", 404, "text/plain", "")},
		{"a page as llms.txt", "indexes", at("/llms.txt", 200, "text/html", page)},
		{"a long llms.txt", "indexes", replacing("/llms.txt", "## Pages", strings.Repeat("long ", 10_000))},
		{"no sitemap", "indexes", at("/sitemap.xml", 404, "text/plain", "")},
		{"a torn index", "indexes", at("/documents.json", 200, "application/json", `{"documents":[`)},
		{"a dead link", "links", replacing("/llms.txt", "/v1.2.md", "/v1.3.md")},
		{"a dead page", "links", at("/v1.2/", 404, "text/html", page)},
		{"a twin not named", "twins", replacing("/setup/", `type="text/markdown"`, "")},
		{"a twin that is a page", "links twins", at("/setup.md", 200, "text/markdown", page)},
		{"a torn JSON twin", "twins", at("/setup.json", 200, "application/json", "{")},
		{"a twin to download", "media-types", altering(func(r *http.Request, answer *httptest.ResponseRecorder) {
			if strings.HasSuffix(r.URL.Path, ".md") {
				answer.Header().Set("Content-Type", "application/octet-stream")
			}
		})},
		{"no alias", "aliases", at(".mdx", 404, "text/plain", "")},
		{"no negotiation", "negotiation not-found", accepting(func(accept string) string { return strings.ReplaceAll(accept, "markdown", "html") })},
		{"no q-values", "negotiation", accepting(func(accept string) string { return strings.ReplaceAll(accept, "markdown;q=0", "markdown") })},
		{"no Vary", "vary", altering(func(_ *http.Request, answer *httptest.ResponseRecorder) {
			answer.Header().Set("Vary", "Accept-Encoding")
		})},
		{"a cache that ignores Vary", "cache", carelessCache()},
		{"one ETag", "cache", altering(func(_ *http.Request, answer *httptest.ResponseRecorder) { answer.Header().Set("Etag", `"1"`) })},
		{"HEAD refused", "head", altering(func(r *http.Request, answer *httptest.ResponseRecorder) {
			if r.Method == http.MethodHead {
				answer.Code = http.StatusMethodNotAllowed
			}
		})},
		{"HEAD of no length", "head", altering(func(r *http.Request, answer *httptest.ResponseRecorder) {
			if r.Method == http.MethodHead {
				answer.Header().Set("Content-Length", "0")
			}
		})},
		{"a soft 404", "not-found", altering(func(_ *http.Request, answer *httptest.ResponseRecorder) {
			if answer.Code == http.StatusNotFound {
				answer.Code = http.StatusOK
			}
		})},
		{"a page as the MCP door", "doors", at("/docs/mcp", 200, "text/html", page)},
		{"a door that is down", "doors", at("/agent-card.json", 502, "text/plain", "")},
	} {
		fault.Store(&c.fault)
		if status, failed, report := inspectSite(t, d.url); strings.Join(failed, " ") != c.want || status != min(len(c.want), 1) {
			t.Errorf("%s: status %d and failures in %q, want %q:\n%.1500s", c.name, status, failed, c.want, report)
		}
	}
}

func TestInspectSiteHoldsAFileServerToWhatItAdvertises(t *testing.T) {
	t.Parallel()
	for host, want := range map[string]string{"static": "", "sitegen": "aliases negotiation doors"} {
		mux := http.NewServeMux()
		server := httptest.NewServer(mux)
		defer server.Close()
		d := buildFor(t, host, server.Listener.Addr().String(), "/repo")
		mux.Handle("/repo/", http.StripPrefix("/repo", http.FileServer(http.Dir(d.out))))
		if _, failed, report := inspectSite(t, d.url); strings.Join(failed, " ") != want {
			t.Errorf("built for %s: failures in %q, want %q:\n%.1500s", host, failed, want, report)
		}
	}
}

func TestTwinsScripts(t *testing.T) {
	runScripts(t, "twins", scriptCommands{
		// "files DIR" serves a folder at $FILES, and sets $CLOSED to an address that nothing serves.
		"files": func(ts *testscript.TestScript, _ bool, args []string) {
			server, closed := httptest.NewServer(http.FileServer(http.Dir(ts.MkAbs(args[0])))), httptest.NewServer(nil)
			closed.Close()
			ts.Defer(server.Close)
			ts.Setenv("FILES", server.URL)
			ts.Setenv("CLOSED", closed.URL)
		},
	})
}
