package serve

import (
	"io"
	"sync"
	"time"
)

const (
	logDelay   = 20 * time.Millisecond
	logBacklog = 4 << 20
)

// A LogBuffer passes lines on in batches, so that a request costs no system call for its log and
// never waits for it. While the reader is more than a few megabytes behind, lines are dropped.
type LogBuffer struct {
	out     io.Writer
	writing sync.Mutex
	spare   []byte

	mu    sync.Mutex
	lines []byte
}

// NewLogBuffer returns a buffer in front of out.
func NewLogBuffer(out io.Writer) *LogBuffer { return &LogBuffer{out: out} }

func (l *LogBuffer) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.lines) == 0 {
		time.AfterFunc(logDelay, l.flush)
	}
	if len(l.lines) < logBacklog {
		l.lines = append(l.lines, line...)
	}
	return len(line), nil
}

func (l *LogBuffer) flush() {
	l.writing.Lock()
	defer l.writing.Unlock()
	l.mu.Lock()
	l.lines, l.spare = l.spare[:0], l.lines
	l.mu.Unlock()
	_, _ = l.out.Write(l.spare) // a log has nowhere to report to
}

// Drain passes on what is left, unless the reader takes more than a second.
func (l *LogBuffer) Drain() {
	done := make(chan struct{})
	go func() { l.flush(); close(done) }()
	select {
	case <-done:
	case <-time.After(time.Second):
	}
}
