package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Build times clean builds beside Hugo.
func (b *bench) Build() {
	for _, size := range []struct {
		corpus       string
		copies, runs int
		speed, share string
	}{
		{"uv", 1, 7, "3", "0.5"}, {"electron", 1, 7, "3", "0.5"}, {"electron", 10, 3, "5", "0.33"}, {"electron", 30, 2, "5", "0.33"},
	} {
		var result struct {
			Input              string
			Seconds, Megabytes struct{ Sitegen, Hugo float64 }
		}
		out := b.run(b.shared("bench/compare"), b.sitegen(), b.shared("corpora/"+size.corpus+"/docs"), strconv.Itoa(size.copies), strconv.Itoa(size.runs))
		check(json.Unmarshal([]byte(out), &result))
		work, seconds, memory := size.corpus+", "+result.Input, result.Seconds, result.Megabytes
		b.row("clean build: "+work, fmt.Sprintf("%.3f s", seconds.Sitegen), fmt.Sprintf("Hugo %.3f s", seconds.Hugo), seconds.Hugo/seconds.Sitegen, "≥ "+size.speed)
		b.row("its peak memory", fmt.Sprintf("%.0f MB", memory.Sitegen), fmt.Sprintf("Hugo %.0f MB", memory.Hugo), memory.Sitegen/memory.Hugo, "≤ "+size.share)
	}
}

// Start times what every run pays.
func (b *bench) Start() {
	docs, site, sitegen := b.dir(), filepath.Join(b.dir(), "site"), b.sitegen()
	check(os.WriteFile(filepath.Join(docs, "index.md"), []byte("# One page\n\nWith one line.\n"), 0o666))
	b.run(b.shared("bench/prepare"), docs, site)
	best := fastest(30,
		func() { b.run(sitegen, "--version") },
		func() { b.run("hugo", "version") },
		func() { b.run(sitegen, "build", site+"/sitegen", "--out", b.dir()) },
		func() { b.run("hugo", "--quiet", "-s", site+"/hugo", "-d", b.dir()) })
	for i, work := range []string{"`--version`", "a one-page build"} {
		b.row(work, milliseconds(best[2*i]), "Hugo "+milliseconds(best[2*i+1]), ratio(best[2*i+1], best[2*i]), "≥ 2")
	}
}

// Edit times what follows the saving of one page of 3,000: a second build, check, and the preview.
func (b *bench) Edit() {
	site, out, fresh, sitegen := b.dir(), b.dir(), "", b.sitegen()
	check(os.CopyFS(site, os.DirFS(b.corpus("electron", 10)+"/sitegen")))
	page, saves := filepath.Join(site, "content/c3/api/app.md"), 0
	text := must(os.ReadFile(page))
	save := func() (word string) {
		saves++
		word = fmt.Sprintf("saved%dtimes", saves)
		check(os.WriteFile(page, fmt.Appendf(nil, "%s\n%s\n", text, word), 0o666))
		return word
	}
	b.run(sitegen, "build", site, "--out", out)
	best := fastest(3,
		func() { save(); b.run(sitegen, "build", site, "--out", out) },
		func() { fresh = b.dir(); b.run(sitegen, "build", site, "--out", fresh) },
		func() { b.run("sh", "-c", `"$0" check "$1"; [ $? -le 1 ]`, sitegen, site) }) // the corpus has broken links
	b.run("diff", "-r", out, fresh)
	clean := "a clean build " + milliseconds(best[1])
	b.row("build again after one edit, 3,000 pages", milliseconds(best[0]), clean, ratio(best[1], best[0]), "≥ 3")
	b.row("`check`, 3,000 pages", milliseconds(best[2]), clean, ratio(best[1], best[2]), "")

	address := freeAddress()
	twin := "http://" + address + "/c3/api/app.md"
	b.start(twin, sitegen, "serve", site, "--watch", "--addr", address)
	var took time.Duration
	for round := range 7 {
		time.Sleep(500 * time.Millisecond)
		served := fastest(1, func() { b.await(twin, save()) })[0]
		if round == 0 || served < took {
			took = served
		}
	}
	b.row("`serve --watch`: from saving to serving, 3,000 pages", milliseconds(took), clean, ratio(best[1], took), "≥ 20")
}

// await asks for an address until its answer holds a word.
func (b *bench) await(url, word string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		response, err := http.Get(url)
		check(err)
		body := must(io.ReadAll(response.Body))
		if check(response.Body.Close()); strings.Contains(string(body), word) {
			return
		}
	}
	panic(url + " never said " + word)
}
