package main

import (
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var longFaults = flag.Bool("long", false, "kill 200 builds and 200 measures, and keep up the load for a minute")

func shortOrLong[T any](short, long T) T {
	if *longFaults {
		return long
	}
	return short
}

// saveEdition makes a site in which every page says its edition, and a few exist in it alone.
func saveEdition(t *testing.T, pages, edition int) (dir string) {
	dir = t.TempDir()
	saveFile(t, dir, "sitegen.toml", `title = "Faults"`)
	for i := range pages {
		text := fmt.Sprintf("# Page %d\n\n%s", i, strings.Repeat(fmt.Sprintf("This is edition %d.\n\n", edition), 100))
		saveFile(t, dir, fmt.Sprintf("docs/p%d.md", i), text)
		if i%10 == 0 {
			saveFile(t, dir, fmt.Sprintf("docs/only%d/p%d.md", edition, i), text)
		}
	}
	return dir
}

// timeRun runs sitegen to its end, which must be a success.
func timeRun(t *testing.T, args ...string) time.Duration {
	t.Helper()
	start := time.Now()
	if out, err := exec.Command("sitegen", args...).CombinedOutput(); err != nil {
		t.Errorf("sitegen %v: %v\n%s", args, err, out)
	}
	return time.Since(start)
}

// killRun kills sitegen after a while, and reports whether it was still running.
func killRun(t *testing.T, after time.Duration, args ...string) bool {
	t.Helper()
	command := exec.Command("sitegen", args...)
	var stderr strings.Builder
	command.Stderr = &stderr
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(after, func() { _ = command.Process.Kill() }).Stop()
	if err := command.Wait(); err != nil && command.ProcessState.Exited() {
		t.Fatalf("sitegen %v: %v\n%s", args, err, &stderr)
	}
	return !command.ProcessState.Exited()
}

// folderTexts returns the text of each file in dir, and "" for each folder.
func folderTexts(t *testing.T, dir string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	if err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(dir, path))
		texts[path] = string(data)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return texts
}

// wantWholeFiles checks that each file outside a dot folder is as one of the clean runs has it.
func wantWholeFiles(t *testing.T, got map[string]string, clean [2]map[string]string) {
	t.Helper()
	for path, text := range got {
		if !strings.HasPrefix(path, ".") && text != clean[0][path] && text != clean[1][path] {
			t.Fatalf("%s is torn: %.200q", path, text)
		}
	}
	for path := range clean[0] {
		_, always := clean[1][path]
		if _, there := got[path]; always && !there {
			t.Fatalf("%s is lost", path)
		}
	}
}

// twoEditions returns two sites, a folder with foreign files, and what each site makes of it.
func twoEditions(t *testing.T) (sites [2]string, out string, clean [2]map[string]string) {
	for i := range sites {
		sites[i], out = saveEdition(t, 40, i), t.TempDir()
		saveFile(t, out, "CNAME", "theirs")
		saveFile(t, out, "p1/notes.txt", "theirs")
		timeRun(t, "build", sites[i], "--out", out)
		clean[i] = folderTexts(t, out)
	}
	return sites, out, clean
}

func TestKilledBuilds(t *testing.T) {
	t.Parallel()
	sites, out, clean := twoEditions(t)
	random, usual := rand.New(rand.NewPCG(1, 2)), timeRun(t, "build", sites[0], "--out", out)
	midCommit := 0
	for killed, last := 0, 0; killed < shortOrLong(8, 200); {
		if killRun(t, time.Duration(random.Int64N(int64(usual))), "build", sites[1-last], "--out", out) {
			killed++
		}
		got := folderTexts(t, out)
		if _, ok := got[".sitegen/pending.json"]; ok {
			midCommit++
		}
		wantWholeFiles(t, got, clean)
		if random.IntN(3) == 0 { // the next build, which has to mend this one, is killed too
			continue
		}
		last = random.IntN(2)
		timeRun(t, "build", sites[last], "--out", out)
		if diff := cmp.Diff(clean[last], folderTexts(t, out)); diff != "" {
			t.Fatalf("the next build differs from a clean one:\n%.2000s", diff)
		}
	}
	t.Logf("%d were killed while files were being moved into place", midCommit)
}

func TestKilledMeasures(t *testing.T) {
	t.Parallel()
	var edition atomic.Int64
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, strings.Repeat(fmt.Sprintf("edition %d ", edition.Load()), 500))
	}))
	defer service.Close()
	dir := t.TempDir()
	for i := range 30 {
		saveFile(t, dir, fmt.Sprintf("docs/p%d.md", i), fmt.Sprintf("# Page\n\n```sh measure\ncurl -s %s/%d\n```\n", service.URL, i))
	}
	// Left out are the day, since the test may run past midnight, and the hidden drafts of a killed run.
	folder, day := filepath.Join(dir, "docs", "_measured"), regexp.MustCompile(`\d{4}-\d\d-\d\d[^"]*`)
	records := func() map[string]string {
		texts := map[string]string{}
		for path, text := range folderTexts(t, folder) {
			if !strings.HasPrefix(path, ".") {
				texts[path] = day.ReplaceAllString(text, "DAY")
			}
		}
		return texts
	}
	timeRun(t, "measure", dir)
	first, before := folderTexts(t, folder), records()
	edition.Store(1)
	usual, after := timeRun(t, "measure", dir), records()

	random, halfway := rand.New(rand.NewPCG(3, 4)), 0
	for killed := 0; killed < shortOrLong(8, 200); {
		for path := range before {
			saveFile(t, folder, path, first[path])
		}
		if killRun(t, time.Duration(random.Int64N(int64(usual))), "measure", dir) {
			killed++
		}
		got := records()
		if !maps.Equal(got, before) && !maps.Equal(got, after) {
			halfway++
		}
		wantWholeFiles(t, got, [2]map[string]string{before, after})
		timeRun(t, "measure", dir)
		if diff := cmp.Diff(after, records()); diff != "" {
			t.Fatalf("the next run differs from a clean one:\n%.2000s", diff)
		}
	}
	t.Logf("%d were killed between two records", halfway)
}

func TestBuildsAtOnce(t *testing.T) {
	t.Parallel()
	sites, out, clean := twoEditions(t)
	for range shortOrLong(2, 50) {
		var builds sync.WaitGroup
		for i := range 4 {
			builds.Go(func() { timeRun(t, "build", sites[i%2], "--out", out) })
		}
		builds.Wait()
		if got := folderTexts(t, out); !cmp.Equal(got, clean[0]) && !cmp.Equal(got, clean[1]) {
			t.Fatal("the folder holds neither build")
		}
	}
}

// TestFullDisk mounts a small disk that only its own shell can see, and leaves more room each time.
func TestFullDisk(t *testing.T) {
	t.Parallel()
	if exec.Command("unshare", "--map-root-user", "--mount", "mount", "-t", "tmpfs", "tmpfs", t.TempDir()).Run() != nil {
		t.Skip("no private mount can be made here")
	}
	shell := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-ec", `
		sitegen build "$1" --out old; sitegen build "$2" --out new
		mkdir disk; mount -t tmpfs -o size=4m tmpfs disk
		sitegen build "$1" --out disk/out
		! cat /dev/zero >disk/filler 2>/dev/null
		until sitegen build "$2" --out disk/out; do
			diff -r old disk/out
			test -s disk/filler
			truncate -s -60K disk/filler
		done
		diff -r new disk/out`, "sh", saveEdition(t, 10, 0), saveEdition(t, 10, 1))
	shell.Dir = t.TempDir()
	if out, err := shell.CombinedOutput(); err != nil || strings.Count(string(out), "no space left on device") < 3 {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestLoadDuringRebuilds(t *testing.T) {
	pages, connections, rebuilds, pause := shortOrLong(30, 1000), shortOrLong(16, 256), shortOrLong(3, 10), shortOrLong(100*time.Millisecond, 6*time.Second)
	out := t.TempDir()
	timeRun(t, "build", saveEdition(t, pages, 0), "--out", out)
	p := serveForTest(t, out, "--log", "off")

	var done atomic.Bool
	var requests, built atomic.Int64
	var clients sync.WaitGroup
	editions := regexp.MustCompile(`is edition (\d+)`)
	for i := range connections {
		clients.Go(func() {
			client, random, seen := &http.Client{Transport: &http.Transport{}}, rand.New(rand.NewPCG(5, uint64(i))), 0
			defer client.CloseIdleConnections()
			for !done.Load() {
				address := p.url + fmt.Sprintf([]string{"/p%d/", "/p%d.md", "/p%d.json", "/_api/read?path=/p%d/"}[random.IntN(4)], random.IntN(pages))
				response, err := client.Get(address)
				if err != nil {
					t.Error(err)
					return
				}
				body, err := io.ReadAll(response.Body)
				response.Body.Close()
				edition := -1
				if found := editions.FindSubmatch(body); found != nil {
					edition, _ = strconv.Atoi(string(found[1]))
				}
				if err != nil || response.StatusCode != http.StatusOK || edition < seen {
					t.Errorf("%s after edition %d: %s, %v: %.200s", address, seen, response.Status, err, body)
					return
				}
				seen = max(edition, int(built.Load()))
				requests.Add(1)
			}
		})
	}
	var megabytes []int
	for edition := 1; edition <= rebuilds; edition++ {
		timeRun(t, "build", saveEdition(t, pages, edition), "--out", out)
		time.Sleep(10 * time.Millisecond) // the server looks at the folder every 2 ms
		built.Store(int64(edition))
		time.Sleep(pause)
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
		if found := regexp.MustCompile(`VmRSS:\s*(\d+)`).FindSubmatch(status); found != nil {
			kilobytes, _ := strconv.Atoi(string(found[1]))
			megabytes = append(megabytes, kilobytes>>10)
		}
	}
	done.Store(true)
	clients.Wait()
	t.Logf("%d requests; megabytes resident after each build: %v", requests.Load(), megabytes)
	if *longFaults && len(megabytes) > 0 && slices.Max(megabytes[5:]) > slices.Max(megabytes[:5])*5/4 {
		t.Error("memory grows")
	}
}
