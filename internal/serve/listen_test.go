package serve

import (
	"context"
	"errors"
	"io"
	"net"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sitegen/internal/output"
)

// pipes is a listener in memory, which lets a test run on a fake clock.
type pipes chan net.Conn

func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }
func (p pipes) Close() error   { close(p); return nil }

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func TestClientLimits(t *testing.T) {
	const post, large = "POST /mcp HTTP/1.1\r\nHost: a\r\n", "GET /large.txt HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n"
	for name, c := range map[string]struct {
		send, want string
		pause      time.Duration // before each read
		stop       bool          // the server is told to stop once it has the request
		whole      bool
	}{
		"slow header":      {send: "GET / HTTP/1.1\r\nHost"},
		"slow body":        {send: post + "Content-Length: 9\r\n\r\nx", want: "400 Bad"},
		"idle":             {send: "GET / HTTP/1.1\r\nHost: a\r\n\r\n", want: "200 OK"},
		"huge header":      {send: post + "X: " + strings.Repeat("x", 2*maxHeader), want: "431 Request"},
		"huge body":        {send: post + "Content-Length: 1048577\r\n\r\n", want: "413 Request"},
		"huge chunks":      {send: post + "Transfer-Encoding: chunked\r\n\r\n100001\r\n" + strings.Repeat("x", maxBody+1), want: "1 MB"},
		"stalled reader":   {send: large, pause: 2 * writeTimeout},
		"slow reader":      {send: large, pause: 2 * time.Second, whole: true},
		"stop lets finish": {send: large, pause: time.Millisecond, stop: true, whole: true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				server, listener := New(Options{}), make(pipes)
				server.Show(output.InMemory(testPlan("", "1")))
				ctx, stop := context.WithCancel(t.Context())
				served := make(chan error)
				go func() { served <- server.Serve(ctx, listener) }()
				defer func() { stop(); check(t, <-served) }()
				conn, far := net.Pipe()
				defer conn.Close()
				listener <- far
				go func() { _, _ = io.WriteString(conn, c.send) }()
				if synctest.Wait(); c.stop {
					stop()
				}

				check(t, conn.SetReadDeadline(time.Now().Add(time.Hour)))
				var got strings.Builder
				var err error
				for err == nil {
					time.Sleep(c.pause)
					_, err = io.CopyN(&got, conn, 16<<10)
				}
				if !errors.Is(err, io.EOF) || !strings.Contains(got.String(), c.want) || strings.HasSuffix(got.String(), largeText) != c.whole {
					t.Errorf("%v after %d bytes: %.200s", err, got.Len(), got.String())
				}
			})
		})
	}
}

func TestLogNeverWaitsForItsReader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		buffer, line := NewLogBuffer(writer), strings.Repeat("x", 1023)+"\n"
		for range 3 * logBacklog / len(line) {
			_, _ = io.WriteString(buffer, line)
		}
		go func() { buffer.Drain(); writer.Close() }()
		if got, _ := io.ReadAll(reader); string(got) != strings.Repeat(line, logBacklog/len(line)) {
			t.Errorf("the log has %d bytes, want %d in whole lines", len(got), logBacklog)
		}
	})
}

// TestJoinedWrites tries the sizes around those at which net/http splits an answer, on one connection.
func TestJoinedWrites(t *testing.T) {
	var plan output.Plan
	for size := 3000; size < 9000; size += 32 {
		plan.Files = append(plan.Files, file(strconv.Itoa(size), largeText[:size]))
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	server := New(Options{})
	server.Show(output.InMemory(plan))
	go func() { _ = server.Serve(t.Context(), listener) }()
	c := client{t, "http://" + listener.Addr().String()}
	for _, f := range plan.Files {
		if size, _ := strconv.Atoi(f.Path); c.get("/"+f.Path).Body != largeText[:size] {
			t.Errorf("the file of %d bytes came wrong", size)
		}
	}
}
