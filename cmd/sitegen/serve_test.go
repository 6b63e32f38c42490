package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/rogpeppe/go-internal/testscript"

	"sitegen/internal/testenv"
	"sitegen/internal/testenv/browser"
)

// A serveProcess is a running sitegen serve.
type serveProcess struct {
	*exec.Cmd
	url    string // with the sub-path and no trailing slash
	stderr bytes.Buffer
}

func startServe(dir string, args ...string) (*serveProcess, error) {
	p := &serveProcess{Cmd: exec.Command("sitegen", append([]string{"serve", "--addr", "127.0.0.1:0"}, args...)...)}
	p.Dir, p.Stderr = dir, &p.stderr
	stdout, err := p.StdoutPipe()
	if err := errors.Join(err, p.Start()); err != nil {
		return nil, err
	}
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if _, address, ok := strings.Cut(lines.Text(), " at http"); ok {
			p.url = "http" + strings.TrimSuffix(address, "/")
			go func() { _, _ = io.Copy(io.Discard, stdout) }()
			return p, nil
		}
	}
	return nil, fmt.Errorf("sitegen serve: %w\n%s", p.Wait(), &p.stderr)
}

func (p *serveProcess) stop() error { return errors.Join(p.Process.Signal(syscall.SIGTERM), p.Wait()) }

func serveForTest(t *testing.T, dir string, args ...string) *serveProcess {
	t.Helper()
	p, err := startServe(dir, args...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := p.stop(); err != nil {
			t.Errorf("%v\n%.2000s", err, &p.stderr)
		}
	})
	return p
}

// In these scripts "serve ARG…" starts a server and sets $URL and $ADDR. "stop-serve" sends it
// SIGTERM, expects status 0, and leaves what it logged in stderr.
func TestServeScripts(t *testing.T) {
	testenv.Program(t, "curl")
	var running sync.Map
	runScripts(t, "serve", scriptCommands{
		"serve": func(ts *testscript.TestScript, _ bool, args []string) {
			p, err := startServe(ts.MkAbs("."), args...)
			ts.Check(err)
			ts.Defer(func() { _ = p.stop() })
			running.Store(ts, p)
			ts.Setenv("URL", p.url)
			ts.Setenv("ADDR", strings.Split(p.url, "/")[2])
		},
		"stop-serve": func(ts *testscript.TestScript, _ bool, _ []string) {
			stored, _ := running.Load(ts)
			p := stored.(*serveProcess)
			ts.Check(p.stop())
			fmt.Fprint(ts.Stderr(), &p.stderr)
		},
	})
}

func TestListenAddress(t *testing.T) {
	for _, c := range [][3]string{{"", "", "127.0.0.1:8080"}, {"", "3000", ":3000"}, {"127.0.0.1:9", "3000", "127.0.0.1:9"}} {
		if got := listenAddress(c[0], c[1]); got != c[2] {
			t.Errorf("--addr %q with PORT=%s: %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestLiveReload(t *testing.T) {
	tab, dir := browser.Start(t), t.TempDir()
	const broken, overlay = "---\ntitle: A\ndraft: [<b>\n---\n", `document.querySelector("sitegen-problems")?.shadowRoot.querySelector("dialog[open]")`
	page := func(edition string) {
		saveFile(t, dir, "docs/index.md", "# Home\n\n<details><summary>More</summary>Text</details>\n\n"+strings.Repeat(edition+" edition.\n\n", 200))
	}
	// A reload ends whatever runs in the page, so the waiting is done from outside it.
	await := func(condition string) {
		t.Helper()
		for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
			if met, _ := chromedp.Run(tab, chromedp.Evaluate[bool]("Boolean("+condition+")")); met {
				return
			}
		}
		state, err := chromedp.Run(tab, chromedp.Evaluate[string](`scrollY + " " + document.documentElement.innerText + `+overlay+`?.innerText`))
		t.Fatalf("never true: %s\n%.300s %v", condition, state, err)
	}
	shows := func(text string) string { return fmt.Sprintf("document.body.innerText.includes(%q)", text) }

	saveFile(t, dir, "docs/index.md", broken)
	p := serveForTest(t, dir, "--watch")
	if err := chromedp.Do(tab, chromedp.Navigate(p.url+"/")); err != nil {
		t.Fatal(err)
	}
	await(overlay + `?.innerText.match(/docs.index\.md:\d+: /)`)
	page("First")
	await(shows("First edition") + ` && document.readyState == "complete" && !` + overlay)

	await(`document.querySelector("article details").open = true`)
	await(`(scrollTo({top: 1500, behavior: "instant"}), scrollY == 1500)`)
	saveFile(t, dir, "docs/index.md", "# Half saved")
	await(shows("Half saved"))
	page("Second")
	await(shows("Second edition") + ` && scrollY == 1500 && document.querySelector("article details").open`)

	saveFile(t, dir, "docs/index.md", broken)
	await(overlay + " && " + shows("Second edition"))
	if err := chromedp.Do(tab, chromedp.Navigate(p.url+"/?again")); err != nil {
		t.Fatal(err)
	}
	await(overlay + " && " + shows("Second edition"))
	page("Third")
	await(shows("Third edition") + " && !" + overlay)

	saveFile(t, dir, "templates/page.html", "\n{{index .Title 9999}}")
	await(overlay + `?.innerText.includes("page.html:2") && ` + shows("Third edition"))
}
