package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/term"

	"sitegen/internal/build"
	"sitegen/internal/diag"
)

// A console prints a run's problems and progress to standard error.
type console struct {
	dir             string // what a problem's file is relative to
	terminal, color bool

	mu      sync.Mutex
	nextBar time.Time
	barOn   bool
}

func newConsole(dir string) *console {
	dir, _ = build.SplitSpec(dir)
	terminal := term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb"
	return &console{
		dir: dir, terminal: terminal, color: terminal && os.Getenv("NO_COLOR") == "",
		nextBar: time.Now().Add(300 * time.Millisecond), // a short run shows no progress
	}
}

// progress keeps one line up to date on a terminal. It is safe for concurrent use.
func (c *console) progress(stage string, done, total int) {
	if !c.terminal {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if now := time.Now(); now.After(c.nextBar) {
		c.nextBar, c.barOn = now.Add(80*time.Millisecond), true
		fmt.Fprintf(os.Stderr, "\r\x1b[K%s %d/%d", stage, done, total)
	}
}

// located returns the problems sorted, with each file named from the working directory.
func (c *console) located(problems diag.List) diag.List {
	problems = problems.Sorted()
	for i, p := range problems {
		if p.File != "" && !filepath.IsAbs(p.File) {
			problems[i].File = filepath.Join(c.dir, p.File)
		}
	}
	return problems
}

// report clears the progress line, prints the problems, and returns the exit status they call for.
func (c *console) report(problems diag.List) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var out strings.Builder
	if c.barOn {
		out.WriteString("\r\x1b[K")
		c.barOn = false
	}
	for _, p := range c.located(problems) {
		first, rest, _ := strings.Cut(printable(p.Error())+"\n", "\n")
		switch {
		case c.color && p.Kind > diag.Flaw:
			first = "\x1b[31m" + first + "\x1b[0m"
		case c.color:
			first = "\x1b[33m" + first + "\x1b[0m"
		}
		out.WriteString(first + "\n" + rest)
	}
	fmt.Fprint(os.Stderr, out.String())
	if status := problems.Status(); status != 0 {
		return exitStatus(status)
	}
	return nil
}

// printable keeps text from a page or a service from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// count returns "1 page" or "2 pages".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
