package serve

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// What a client is allowed.
const (
	maxHeader     = 32 << 10
	headerTimeout = 10 * time.Second
	readTimeout   = 30 * time.Second
	writeTimeout  = time.Minute // for each writeStride of an answer
	writeStride   = 256 << 10
	idleTimeout   = 2 * time.Minute
	stopTimeout   = 10 * time.Second
)

// Serve answers on the listener until ctx ends, and then lets the requests under way finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler: s, ConnContext: withConn, MaxHeaderBytes: maxHeader, DisableGeneralOptionsHandler: true,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(s.options.Log.Handler(), slog.LevelError),
	}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(joiningListener{listener}) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	if s.live == nil { // a browser that listens for reloads never finishes
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
		defer cancel()
		_ = server.Shutdown(ctx) // Close cuts off whoever is left
	}
	return nil
}
