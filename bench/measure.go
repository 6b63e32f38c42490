package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Measure times 1,000 probes on 50 pages beside curl.
func (b *bench) Measure() {
	for _, c := range []struct {
		delay        time.Duration
		peer, target string
	}{{20 * time.Millisecond, "one curl process", "≥ 5"}, {0, "a shell loop of curl", "≥ 10"}} {
		service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(c.delay)
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("X-Request-Id", fmt.Sprint(time.Now().UnixNano()))
			fmt.Fprintf(w, `{"path":%q,"name":"An item","tags":["a","b"],"owner":{"id":7,"plan":"free"}}`, r.URL.Path)
		}))
		site, sitegen := b.dir(), b.sitegen()
		urls := writeProbes(site, service.URL)
		peer := func() { b.run("curl", append([]string{"-sS"}, urls...)...) }
		if c.delay == 0 {
			peer = func() { b.curlLoop(urls) }
		}
		first := func() {
			check(os.RemoveAll(filepath.Join(site, "_measured")))
			b.run(sitegen, "measure", site)
		}
		times := fastest(2, first, func() { b.run(sitegen, "measure", "--check", site) }, peer)
		service.Close()
		work, beside := fmt.Sprintf("1,000 probes, %s of delay", c.delay), c.peer+" "+milliseconds(times[2])
		b.row("measure --check: "+work, milliseconds(times[1]), beside, ratio(times[2], times[1]), c.target)
		b.row("the first measure, which sends each twice", milliseconds(times[0]), beside, ratio(times[2], times[0]), "")
	}
}

func writeProbes(dir, origin string) (urls []string) {
	for page := range 50 {
		var text strings.Builder
		for probe := range 20 {
			urls = append(urls, fmt.Sprintf("%s/items/%d/%d", origin, page, probe))
			fmt.Fprintf(&text, "curl -s %s # 200\n", urls[len(urls)-1])
		}
		check(os.WriteFile(filepath.Join(dir, fmt.Sprintf("page%d.md", page)), []byte("```sh measure\n"+text.String()+"```\n"), 0o666))
	}
	return urls
}
