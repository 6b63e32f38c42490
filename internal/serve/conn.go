package serve

import (
	"context"
	"net"
	"net/http"
)

// A joiningConn sends an answer in one system call. On its own, net/http sends the first 4 kB and
// then the rest, and the second call is a fifth of what a request costs (go run ./bench serve).
type joiningConn struct {
	*net.TCPConn
	coming int // the answer that is about to be written has at least this many bytes
	held   []byte
}

func (c *joiningConn) Write(p []byte) (int, error) {
	coming, held := c.coming, c.held
	c.coming, c.held = 0, held[:0]
	switch {
	case len(held) > 0:
		n, err := (&net.Buffers{held, p}).WriteTo(c.TCPConn)
		return max(0, int(n)-len(held)), err
	case len(p) < coming: // so another write is sure to follow
		c.held = append(c.held, p...)
		return len(p), nil
	}
	return c.TCPConn.Write(p)
}

type joiningListener struct{ net.Listener }

func (l joiningListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if tcp, ok := conn.(*net.TCPConn); ok {
		return &joiningConn{TCPConn: tcp}, err
	}
	return conn, err
}

type connKey struct{}

func withConn(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, conn)
}

// writeWhole sends all of an answer's body.
func (x *exchange) writeWhole(body []byte) {
	if conn, ok := x.request.Context().Value(connKey{}).(*joiningConn); ok && x.request.Method == http.MethodGet {
		conn.coming = len(body)
	}
	_, _ = x.Write(body)
}
