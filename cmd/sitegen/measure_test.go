package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"text/template"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMeasure(t *testing.T) {
	runScripts(t, "measure", scriptCommands{"service": serviceCommand, "replace": replaceInFile, "nowhere": nowhereCommand, "await": awaitInFile, "deaf": deafCommand})
}

// replaceInFile is "replace FILE OLD NEW", where \n stands for a line end.
func replaceInFile(ts *testscript.TestScript, _ bool, args []string) {
	lines := strings.NewReplacer(`\n`, "\n").Replace
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, lines(args[1])) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, lines(args[1]), lines(args[2]))), 0o644))
}

// awaitInFile is "await PATTERN FILE": it waits until the file has a match.
func awaitInFile(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); !regexp.MustCompile(args[0]).MatchString(ts.ReadFile(args[1])); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("%s never matched %s", args[1], args[0])
		}
	}
}

// eachFile visits the files at or under the paths.
func eachFile(ts *testscript.TestScript, paths []string, visit func(name, text string)) {
	for _, root := range paths {
		ts.Check(filepath.WalkDir(ts.MkAbs(root), func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				visit(name, ts.ReadFile(name))
			}
			return err
		}))
	}
}

// nowhereCommand is "nowhere PATTERN PATH…": no file there, and no output of the last command, has a match.
func nowhereCommand(ts *testscript.TestScript, _ bool, args []string) {
	check := func(name, text string) {
		if found := regexp.MustCompile(args[0]).FindString(text); found != "" {
			ts.Fatalf("%s holds %q", name, found)
		}
	}
	check("the output", ts.ReadFile("stdout")+ts.ReadFile("stderr"))
	eachFile(ts, args[1:], check)
}

// listenAs listens on loopback, sets $name to the address, and writes that in place of @name@ in every file.
func listenAs(ts *testscript.TestScript, name, scheme string) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	ts.Defer(func() { listener.Close() })
	address, mark := scheme+listener.Addr().String(), "@"+name+"@"
	ts.Setenv(name, address)
	eachFile(ts, []string{"."}, func(file, text string) {
		if strings.Contains(text, mark) {
			ts.Check(os.WriteFile(file, []byte(strings.ReplaceAll(text, mark, address)), 0o644))
		}
	})
	return listener
}

// deafCommand is "deaf NAME": an https address at which no handshake ever ends.
func deafCommand(ts *testscript.TestScript, _ bool, args []string) { listenAs(ts, args[0], "https://") }

// serviceCommand is "service NAME FILE". It starts a service at @NAME@, and logs its requests in NAME.log.
//
// The file is read for each request. It holds routes, each a line "== METHOD /path [TEXT]", which
// matches a request whose head or body holds TEXT, and then a template of the answer: the status,
// headers, a blank line and the body. A header "!how" misbehaves in the way of that name.
func serviceCommand(ts *testscript.TestScript, _ bool, args []string) {
	listener := listenAs(ts, args[0], "http://")
	s := &scriptedService{routes: ts.MkAbs(args[1]), log: ts.MkAbs(args[0] + ".log"), counts: map[string]int{}}
	ts.Check(os.WriteFile(s.log, nil, 0o644))
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go s.answer(conn.(*net.TCPConn))
		}
	}()
}

type scriptedService struct {
	routes, log string
	mu          sync.Mutex
	counts      map[string]int
}

// route returns the template for a request, and how many such requests there have been.
func (s *scriptedService) route(r *http.Request, raw string) (string, int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if log, err := os.OpenFile(s.log, os.O_APPEND|os.O_WRONLY, 0); err == nil {
		fmt.Fprintln(log, strings.ReplaceAll(raw, "\r", ""))
		log.Close()
	}
	s.counts[r.Method+r.URL.Path]++
	routes, _ := os.ReadFile(s.routes)
	for route := range strings.SplitSeq("\n"+string(routes), "\n== ") {
		line, answer, _ := strings.Cut(route, "\n")
		want := append(strings.SplitN(line, " ", 3), "", "")
		if pathMatches, _ := filepath.Match(want[1], r.URL.Path); (want[0] == r.Method || want[0] == "*") && pathMatches && strings.Contains(raw, want[2]) {
			return strings.TrimSuffix(answer, "\n"), s.counts[r.Method+r.URL.Path]
		}
	}
	return "404 Not Found", 0
}

func (s *scriptedService) answer(conn *net.TCPConn) {
	defer conn.Close()
	var raw, out bytes.Buffer
	r, err := http.ReadRequest(bufio.NewReader(io.TeeReader(conn, &raw)))
	if err != nil {
		return
	}
	_, _ = io.Copy(io.Discard, r.Body)
	text, count := s.route(r, raw.String())
	// What any real service adds to each answer.
	text = strings.ReplaceAll(text, "{{noise}}", `Date: {{now}}
X-Request-Id: {{uuid}}
X-Amzn-Trace-Id: Root={{random}}
CF-Ray: {{random}}
Set-Cookie: sid={{random}}; Expires={{now}}; HttpOnly
X-RateLimit-Remaining: {{count}}
X-Response-Time: {{count}}ms
ETag: "1"
{{if odd}}Age: {{count}}{{else}}X-Cache: MISS{{end}}`)
	answer := template.Must(template.New("").Funcs(template.FuncMap{
		"changed": func() bool { return false }, "odd": func() bool { return count%2 == 1 },
		"count": func() int { return count }, "header": r.Header.Get, "host": func() string { return r.Host },
		"random": func() string { return strings.ToLower(rand.Text())[:10+count%9] },
		"uuid":   func() string { return fmt.Sprintf("%08x-1111-4222-8333-%012x", count, time.Now().UnixNano()%(1<<40)) },
		"now":    func() string { return time.Now().Add(time.Duration(count) * time.Second).UTC().Format(http.TimeFormat) },
		"repeat": strings.Repeat, "upper": strings.ToUpper, "query": url.QueryEscape, "entities": html.EscapeString,
		"hex":    func(text string) string { return hex.EncodeToString([]byte(text)) },
		"base64": func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) },
		"json":   func(text string) string { quoted, _ := json.Marshal(text); return string(quoted) },
	}).Parse(text))
	if err := answer.Execute(&out, nil); err != nil {
		panic(err)
	}
	head, body, _ := strings.Cut(out.String(), "\n\n")
	head, how, _ := strings.Cut(head, "\n!")
	writeScripted(conn, r.Method, "HTTP/1.1 "+strings.ReplaceAll(strings.TrimSpace(head), "\n", "\r\n")+"\r\n", body, strings.TrimSpace(how))
}

func writeScripted(conn *net.TCPConn, method, head, body, how string) {
	switch how {
	case "reset":
		_ = conn.SetLinger(0)
	case "hang":
		_, _ = io.Copy(io.Discard, conn)
	case "garbage":
		fmt.Fprint(conn, "SSH-2.0-not-http\r\n")
	case "short":
		fmt.Fprint(conn, head+"Content-Length: 1000\r\n\r\n"+body)
	case "hold", "drip":
		_, err := fmt.Fprint(conn, head+"\r\n"+body)
		for ; err == nil && how == "drip"; time.Sleep(20 * time.Millisecond) {
			_, err = fmt.Fprint(conn, ": tick\n\n")
		}
		_, _ = io.Copy(io.Discard, conn)
	case "gzip", "bomb":
		_, err := fmt.Fprint(conn, head+"Content-Encoding: gzip\r\n\r\n")
		packer := gzip.NewWriter(conn)
		for fmt.Fprint(packer, body); err == nil && how == "bomb"; {
			_, err = packer.Write(make([]byte, 1<<20))
		}
		packer.Close()
	default:
		if !strings.Contains(head, "Content-Length") {
			head += "Content-Length: " + strconv.Itoa(len(body)) + "\r\n"
		}
		if method == http.MethodHead && how != "body" {
			body = ""
		}
		fmt.Fprint(conn, head+"\r\n"+body)
	}
}
