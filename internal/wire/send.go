package wire

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

const (
	continueWait = time.Second // curl's
	strayWait    = 250 * time.Millisecond
)

// A Response is an answer's head as it came, and the means to read its body.
type Response struct {
	Protocol string
	Status   int
	Reason   string
	Header   Header
	// Body has its framing undone. After HEAD it holds whatever was wrongly sent past the head.
	Body  io.Reader
	close func()
}

// Close ends the connection.
func (r *Response) Close() { r.close() }

// Send writes the request and reads the head of its final answer. The body can be read until ctx ends.
func (c *Client) Send(ctx context.Context, r *Request) (*Response, error) {
	send := c.sendHTTP1
	if r.Protocol != HTTP1 && r.Via == "" {
		send = c.sendHTTP2
	}
	response, err := send(ctx, r)
	if err == nil && r.Decode && r.Method != http.MethodHead {
		response.Body, err = decode(response.Body, response.Header.Get("content-encoding"))
		if err != nil {
			response.Close()
			return nil, err
		}
	}
	return response, err
}

func (c *Client) sendHTTP1(ctx context.Context, r *Request) (*Response, error) {
	conn, head, err := c.connect(ctx, r)
	if err != nil {
		return nil, &ConnectError{err}
	}
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	hangUp := func() { stop(); conn.Close() }
	in := bufio.NewReader(conn)
	response, err := converse(conn, in, head, r)
	if err == nil && r.Method == http.MethodHead {
		response.Body = stray(conn, in)
	} else if err == nil {
		response.Body, err = unframe(in, response)
	}
	if err != nil {
		hangUp()
		return nil, err
	}
	response.close = hangUp
	return response, nil
}

// converse writes the request and returns the first answer that is not an interim one.
func converse(conn net.Conn, in *bufio.Reader, head []byte, r *Request) (*Response, error) {
	body := r.framedBody()
	// A service may answer and hang up before it has read everything, so a failed write is not the end.
	var writeErr error
	if strings.EqualFold(r.Header.Get("expect"), "100-continue") {
		_, _ = conn.Write(head)
		_ = conn.SetReadDeadline(time.Now().Add(continueWait))
		start, err := in.Peek(len("HTTP/1.1 1"))
		_ = conn.SetReadDeadline(time.Time{})
		if err != nil || start[len(start)-1] == '1' {
			_, writeErr = conn.Write(body)
		}
	} else {
		_, writeErr = conn.Write(append(head, body...))
	}
	for {
		response, err := readHead(in)
		if err != nil {
			return nil, cmp.Or(writeErr, err)
		}
		if response.Status >= 200 || response.Status == http.StatusSwitchingProtocols {
			return response, nil
		}
	}
}

// stray returns what follows the head of an answer to HEAD. Closing our half makes most services
// close theirs at once, so that the wait is seldom used up.
func stray(conn net.Conn, in *bufio.Reader) io.Reader {
	if half, ok := conn.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite()
	}
	_ = conn.SetReadDeadline(time.Now().Add(strayWait))
	_, _ = in.Peek(1)
	return io.LimitReader(in, int64(in.Buffered()))
}
