package main

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/rogpeppe/go-internal/txtar"

	"sitegen/internal/testenv/browser"
)

// A themeTab is a browser tab on the site of theme-site.txtar, which a plain file server holds under /docs/.
type themeTab struct {
	themeSite
	ctx  context.Context
	root string
}

// openThemeTab fails the test on any error in the browser's console.
func openThemeTab(t *testing.T) themeTab {
	ctx := browser.Start(t)
	s := newThemeSite(t)
	archive, err := txtar.ParseFile("testdata/theme-site.txtar")
	s.must(err)
	s.must(txtar.Write(archive, s.dir))
	s.writePages("long", 100)
	server := httptest.NewServer(http.StripPrefix("/docs", http.FileServerFS(s.build("--measure"))))
	t.Cleanup(server.Close)

	s.must(chromedp.Do(ctx, chromedp.Navigate("about:blank")))
	listening, stop := context.WithCancel(ctx)
	messages := chromedp.Console(listening)
	var reader sync.WaitGroup
	reader.Go(func() {
		for message, err := range messages {
			if err == nil && (message.Type == chromedp.ConsoleError || message.IsException()) {
				t.Errorf("console: %v", message)
			}
		}
	})
	t.Cleanup(func() { stop(); reader.Wait() })
	return themeTab{s, ctx, server.URL + "/docs/"}
}

// run runs a subtest, from a wide window in the light scheme with nothing stored.
func (tab themeTab) run(name string, test func(themeTab)) {
	tab.Run(name, func(t *testing.T) {
		tab.T = t
		tab.emulate(1440, "light")
		tab.open("")
		tab.do(chromedp.Evaluate[chromedp.Void](`localStorage.clear()`))
		test(tab)
	})
}

func (tab themeTab) do(steps ...chromedp.Action[chromedp.Void]) {
	tab.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, 30*time.Second)
	defer cancel()
	tab.must(chromedp.Do(ctx, steps...))
}

func (tab themeTab) emulate(width int64, scheme string) {
	tab.do(chromedp.EmulateViewport(width, 800))
	_, err := chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	tab.must(err)
}

func (tab themeTab) open(path string) { tab.Helper(); tab.do(chromedp.Navigate(tab.root + path)) }

func (tab themeTab) press(keys string) { tab.Helper(); tab.do(chromedp.KeyEvent(keys)) }

func (tab themeTab) click(selector string) {
	tab.Helper()
	tab.do(chromedp.Click(chromedp.CSS(selector)))
}

// expect waits until an expression, as text, has a value. It may use $, $$ and shown(selector).
func (tab themeTab) expect(expression, want string) {
	tab.Helper()
	script := `(async () => {
		const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];
		const shown = (s) => $$(s).filter((e) => e.checkVisibility());
		return String(await (` + expression + `))})()`
	for deadline := time.Now().Add(15 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		got, err := chromedp.Run(tab.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
		if err == nil && got == want {
			return
		}
		if time.Now().After(deadline) || errors.Is(err, context.Canceled) {
			tab.Fatalf("%s is %q (%v), want %q", expression, got, err, want)
		}
	}
}
