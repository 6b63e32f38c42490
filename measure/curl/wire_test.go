package curl_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sitegen/internal/diag"
	"sitegen/internal/testenv"
	"sitegen/internal/wire"
	"sitegen/measure/curl"
)

// A tap keeps the bytes of the requests that reach its listeners.
type tap struct {
	mu       sync.Mutex
	requests []string
}

// listen answers /to/STATUS?LOCATION with a redirect, /set?COOKIE&COOKIE… with those cookies, and all else with 200.
func (tp *tap) listen(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			tp.answer(conn)
		}
	}()
	return "http://" + listener.Addr().String()
}

func (tp *tap) answer(conn net.Conn) {
	defer conn.Close()
	var raw bytes.Buffer
	in := bufio.NewReader(io.TeeReader(conn, &raw))
	first, _ := in.ReadString('\n')
	// net/http is given a harmless first line, since it refuses some that curl sends.
	request, err := http.ReadRequest(bufio.NewReader(io.MultiReader(strings.NewReader("POST / HTTP/1.1\r\n"), in)))
	if err == nil {
		if request.Header.Get("Expect") != "" {
			fmt.Fprint(conn, "HTTP/1.1 100 Continue\r\n\r\n")
		}
		_, _ = io.Copy(io.Discard, request.Body)
	}
	tp.mu.Lock()
	tp.requests = append(tp.requests, raw.String())
	tp.mu.Unlock()
	head := "200 OK"
	if to := regexp.MustCompile(` /to/(\d+)\?(\S*) `).FindStringSubmatch(first); to != nil {
		head = to[1] + " Moved\r\nLocation: " + strings.ReplaceAll(to[2], "_", " ")
	}
	if set := regexp.MustCompile(`/set\?(\S*) `).FindStringSubmatch(first); set != nil {
		head += strings.ReplaceAll("&"+set[1], "&", "\r\nSet-Cookie: ")
	}
	fmt.Fprintf(conn, "HTTP/1.1 %s\r\nContent-Length: 0\r\nConnection: close\r\n\r\n", head)
}

var mayDiffer = regexp.MustCompile(`curl/8(\.[\d.]+| \(sitegen\))|-{24}\w{22}|deflate, gzip(, br)?(, zstd)?`)

// take returns the requests so far, without what may differ: the default User-Agent, the
// boundary, and the codings that this curl was built with.
func (tp *tap) take() string {
	tp.mu.Lock()
	defer tp.mu.Unlock()
	all := strings.Join(tp.requests, "\n=====\n")
	tp.requests = nil
	return mayDiffer.ReplaceAllString(all, "…")
}

func TestSameBytesAsCurl(t *testing.T) {
	program := testenv.Peer(t, "curl")
	dir := t.TempDir()
	for name, text := range map[string]string{
		"body.json": "{\n  \"a\": 1\r\n}\n", "note.txt": "a b&c\n", "logo.png": "\x89PNG\x00\xff", "my file.bin": "x",
		"headers.txt": "X-One: 1\nX-Two: 2\n", "large.txt": strings.Repeat("x", 1<<20+1),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var tp tap
	address := tp.listen(t)
	values := curl.Values{"U": address, "OTHER": tp.listen(t), "HOST": strings.TrimPrefix(address, "http://"), "V": "a&b=c/é", "P": "/items/7"}
	text, err := os.ReadFile("testdata/commands.sh")
	if err != nil {
		t.Fatal(err)
	}
	commands := strings.Split(strings.TrimSpace(string(text)), "\n\n")
	t.Logf("%d commands", len(commands))
	for _, command := range commands {
		shell := exec.Command(testenv.Program(t, "bash"), "-c", strings.TrimPrefix(command, "$ "))
		shell.Dir, shell.Env = dir, []string{"PATH=" + filepath.Dir(program), "HOME=" + dir, "LC_ALL=C.UTF-8"}
		for name, value := range values {
			shell.Env = append(shell.Env, name+"="+value)
		}
		if out, err := shell.CombinedOutput(); err != nil {
			t.Errorf("%s\ncurl: %v: %s", command, err, out)
		}
		want := tp.take()
		if err := send(t, command, dir, values); err != nil {
			t.Errorf("%s\n%v", command, err)
		}
		if diff := cmp.Diff(want, tp.take()); diff != "" || want == "" {
			t.Errorf("%s\n-curl +sitegen\n%.2000s", command, diff)
		}
	}
}

func send(t *testing.T, text, dir string, values curl.Values) error {
	script, problems := curl.Parse(diag.Pos{}, text)
	if len(problems) > 0 {
		return problems[0]
	}
	scope := curl.Scope{Constants: map[string]string{}, ReadFile: func(name string) ([]byte, error) { return os.ReadFile(filepath.Join(dir, name)) }}
	jars := map[string]curl.Jar{}
	for _, statement := range script.Statements {
		if statement.IsDefinition() {
			scope.Constants[statement.Defines], _ = statement.Value(scope)
			continue
		}
		command, err := statement.Command(scope)
		if err != nil {
			return err
		}
		jar := jars[command.ReadsJar]
		hop, err := command.Request(values)
		for hop != nil && err == nil {
			hop, _ = hop.WithCookies(jar.For(hop.URL))
			var response *wire.Response
			if response, err = new(wire.Client).Send(t.Context(), &hop.Request); err == nil {
				if response.Close(); command.KeepsCookies {
					jar = jar.With(hop.URL, response.Header)
				}
				hop, err = hop.Redirected(response.Status, response.Header)
			}
		}
		if err != nil {
			return err
		}
		if command.SavesJar != "" {
			jars[command.SavesJar] = jar
		}
	}
	return nil
}
