package serve

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sitegen/internal/output"
)

// TestNoMixOfBuilds reads files that are not yet cached while builds replace them. Once any reader
// has seen a build, none may get an earlier one.
func TestNoMixOfBuilds(t *testing.T) {
	const files, editions = 100, 10
	plan := func(edition int) (plan output.Plan) {
		for i := range files {
			plan.Files = append(plan.Files, file(fmt.Sprintf("%d/f.txt", i), strconv.Itoa(edition)))
		}
		return plan
	}
	dir := t.TempDir()
	c := fromFolder(t, dir, plan(0))
	var seen [editions + 1]atomic.Bool
	var readers sync.WaitGroup
	for reader := range 4 {
		readers.Go(func() {
			for i := reader * 25; !seen[editions].Load() && !t.Failed(); i += 7 {
				floor := editions
				for floor > 0 && !seen[floor].Load() {
					floor--
				}
				got := c.do("GET", fmt.Sprintf("/%d/f.txt", i%files), "")
				edition, err := strconv.Atoi(got.Body)
				if err != nil || edition < floor {
					t.Errorf("%d %q after build %d", got.Status, got.Body, floor)
				}
				seen[edition].Store(true)
			}
		})
	}
	for edition := 1; edition <= editions; edition++ {
		write(t, dir, plan(edition))
	}
	readers.Wait()
}

func TestFolderChangedByHand(t *testing.T) {
	dir, outside := t.TempDir(), filepath.Join(t.TempDir(), "outside")
	c := fromFolder(t, dir, testPlan("", "1"))
	for _, name := range []string{outside, filepath.Join(dir, "foreign.txt"), filepath.Join(dir, "llms.txt")} {
		check(t, os.WriteFile(name, []byte("by hand"), 0o666))
	}
	check(t, os.Remove(filepath.Join(dir, "LICENSE")))
	check(t, os.Remove(filepath.Join(dir, "sitemap.md")))
	check(t, os.Symlink(outside, filepath.Join(dir, "sitemap.md")))
	c.want(c.get("/llms.txt"), 200, "^by hand")
	for _, path := range []string{"/foreign.txt", "/LICENSE", "/sitemap.md"} {
		c.want(c.get(path), 404, "!by hand")
	}
	write(t, filepath.Join(dir, "next"), testPlan("", "1"))
	check(t, os.Rename(filepath.Join(dir, "next", "llms.txt"), filepath.Join(dir, "llms.txt")))
	c.want(c.get("/llms.txt"), 200, "^llms.txt|1|")
}

func TestRequestWaitsForDeletedFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	c := fromFolder(t, dir, testPlan("", "1"))
	c.get("/index.md")
	check(t, os.RemoveAll(dir))
	c.want(c.get("/index.md"), 200, "|1|")
	var waiting sync.WaitGroup
	waiting.Go(func() { c.want(c.get("/llms.txt"), 200, "|2|") })
	time.Sleep(50 * time.Millisecond)
	write(t, dir, testPlan("", "2"))
	waiting.Wait()
}

func TestDoorOfStaleBuildIsWithheld(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, testPlan("", "1"))
	snapshot, err := output.OpenBuilt(dir)
	check(t, err)
	write(t, dir, testPlan("", "2"))
	recorder := httptest.NewRecorder()
	x := &exchange{ResponseWriter: recorder, request: httptest.NewRequest("GET", "/", nil)}
	err = x.enter(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, err := snapshot.Read("index.md")
		_, _ = io.Copy(w, strings.NewReader(fmt.Sprint(err)))
	}), snapshot)
	if err == nil || recorder.Body.Len() > 0 {
		t.Errorf("error %v after sending %q", err, recorder.Body)
	}
}
