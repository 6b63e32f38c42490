package output

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// texts is a site or a folder, as the text of each file.
type texts map[string]string

func textFile(path, text string) File {
	return File{Path: path, Write: func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}}
}

func (site texts) plan() (plan Plan) {
	for _, path := range slices.Sorted(maps.Keys(site)) {
		plan.Files = append(plan.Files, textFile(path, site[path]))
	}
	return plan
}

func build(t *testing.T, dir string, plan Plan) Summary {
	t.Helper()
	summary, problems := Write(t.Context(), dir, plan, nil)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return summary
}

func refuse(t *testing.T, dir string, plan Plan, want string) {
	t.Helper()
	_, problems := Write(t.Context(), dir, plan, nil)
	if problems.Status() != 2 || !strings.Contains(problems[0].Error(), want) {
		t.Fatalf("problems %v, want a mistake with %q", problems, want)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, dir, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o777))
	check(t, os.WriteFile(filepath.Join(dir, path), []byte(text), 0o666))
}

// list returns all that is in dir. An empty folder shows as "PATH/".
func list(t *testing.T, dir string) texts {
	t.Helper()
	found := texts{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		inside, _ := os.ReadDir(filepath.Join(dir, path))
		if data, _ := os.ReadFile(filepath.Join(dir, path)); !entry.IsDir() {
			found[path] = string(data)
		} else if len(inside) == 0 {
			found[path+"/"] = ""
		}
		return err
	}))
	return found
}

// wantClean checks that dir holds what a first build of the plan gives, and the foreign files.
func wantClean(t *testing.T, dir string, plan Plan, foreign texts) {
	t.Helper()
	clean := t.TempDir()
	build(t, clean, plan)
	want := list(t, clean)
	maps.Copy(want, foreign)
	if diff := cmp.Diff(want, list(t, dir)); diff != "" {
		t.Fatalf("the folder differs from a clean build:\n%s", diff)
	}
}

func TestWritesOnlyWhatChanged(t *testing.T) {
	dir, large := t.TempDir(), strings.Repeat("x", 3*bufferSize)
	build(t, dir, texts{"same": "1", "large": large, "edited": "1", "a/b/gone": "1", "shared/gone": "1", "was-file": "1", "was-dir/x": "1"}.plan())
	put(t, dir, "shared/theirs", "theirs")
	before, _ := os.Stat(filepath.Join(dir, "large"))

	next := texts{"same": "1", "large": large, "edited": "2", "new/empty": "", "was-file/x": "2", "was-dir": "2"}
	summary := build(t, dir, next.plan())
	if sizes := maps.Collect(summary.Sizes); summary.Written != 4 || summary.Unchanged != 2 || summary.Removed != 4 || sizes["large"] != 3*bufferSize {
		t.Errorf("summary %+v with sizes %v", summary, sizes)
	}
	if after, _ := os.Stat(filepath.Join(dir, "large")); !os.SameFile(before, after) {
		t.Error("an unchanged file was replaced")
	}
	got := list(t, dir)
	for path, text := range next {
		if found, ok := got[path]; !ok || found != text {
			t.Errorf("%s is missing or wrong", path)
		}
	}
	wantClean(t, dir, next.plan(), texts{"shared/theirs": "theirs"})
}

func TestKeysSpareRenderingUnlessDamaged(t *testing.T) {
	dir, rendered := t.TempDir(), make(chan string, 10)
	plan := func(key string) Plan {
		return Plan{
			Files: []File{{Path: "page", Key: key, Write: func(w io.Writer) error { rendered <- "page"; return textFile("", "text").Write(w) }}},
			Batches: []Batch{{Dir: "shards/", Key: key, Files: func() ([]File, error) {
				rendered <- "batch"
				return []File{textFile("shards/"+key, "text"), textFile("shards/all", "text")}, nil
			}}},
		}
	}
	step := func(key string, want int) {
		t.Helper()
		if build(t, dir, plan(key)); len(rendered) != want {
			t.Fatalf("rendered %d, want %d", len(rendered), want)
		}
		wantClean(t, dir, plan(key), nil)
		for len(rendered) > 0 {
			<-rendered
		}
	}
	step("1", 2)
	step("1", 0)
	put(t, dir, "page", "TEXT")
	step("1", 1)
	check(t, os.Remove(filepath.Join(dir, "shards/all")))
	step("1", 1)
	step("2", 2)
}

// The point of this test is a disk that ignores case, as on macOS and Windows.
func TestRenameOfCaseAlone(t *testing.T) {
	dir, next := t.TempDir(), texts{"guide/setup.md": "1", "faq.md": "2"}.plan()
	build(t, dir, texts{"Guide/Setup.md": "1", "FAQ.md": "1"}.plan())
	build(t, dir, next)
	wantClean(t, dir, next, nil)
}

func TestFailedBuildLeavesLastSite(t *testing.T) {
	last := texts{"a": "1", "old": "1"}.plan()
	for want, spoil := range map[string]File{
		"cannot make z: broken":            {Path: "z", Write: func(io.Writer) error { return errors.New("broken") }},
		"two files would be written to a":  textFile("a", ""),
		"a and A would be one file":        textFile("A", ""),
		"one file on macOS":                textFile("cafe\u0301", ""),
		"both a file and a folder":         textFile("a/b", ""),
		`"../up" cannot be`:                textFile("../up", ""),
		`".sitegen/lock" cannot be`:        textFile(".sitegen/lock", ""),
		"CNAME: sitegen did not write":     textFile("CNAME", "ours"),
		"CNAME: sitegen did not write thi": textFile("CNAME/x", "ours"),
		"notes: sitegen did not write":     textFile("dir", "ours"),
		"file name too long":               textFile(strings.Repeat("n", 300), ""),
	} {
		dir, foreign := t.TempDir(), texts{"CNAME": "theirs", "dir/notes": "theirs"}
		for path, text := range foreign {
			put(t, dir, path, text)
		}
		build(t, dir, last)
		next := texts{"a": "2", "café": "2"}.plan()
		next.Files = append(next.Files, spoil)
		refuse(t, dir, next, want)
		wantClean(t, dir, last, foreign)
	}
}

func TestNoWriteThroughSymlink(t *testing.T) {
	for _, link := range []string{"guide", "guide/page", ".sitegen", ".sitegen/stage"} {
		dir, outside := t.TempDir(), t.TempDir()
		build(t, dir, texts{"guide/page": "1"}.plan())
		put(t, outside, "page", "theirs")
		target := outside
		if link == "guide/page" {
			target = filepath.Join(outside, "page")
		}
		check(t, os.RemoveAll(filepath.Join(dir, link)))
		check(t, os.Symlink(target, filepath.Join(dir, link)))

		refuse(t, dir, texts{"guide/page": "2"}.plan(), link)
		Write(t.Context(), dir, Plan{}, nil)
		if diff := cmp.Diff(texts{"page": "theirs"}, list(t, outside)); diff != "" {
			t.Errorf("through %s:\n%s", link, diff)
		}
	}
}

func TestUnreadableManifest(t *testing.T) {
	for text, want := range map[string]string{
		`{"version":2,"files":{}}`:                  "upgrade sitegen",
		`{"version":1,"fil`:                         "is damaged",
		`{"version":1,"files":[{"path":"../out"}]}`: "is damaged",
	} {
		dir := t.TempDir()
		put(t, dir, manifestFile, text)
		refuse(t, dir, Plan{}, want)
	}
}

// interrupt leaves dir as a build does that is killed after it has moved one file into place.
func interrupt(t *testing.T, dir string, plan Plan, moved string) {
	t.Helper()
	out := folder(dir)
	last, err := out.mend()
	check(t, err)
	next, _, err := stage(t.Context(), out, last, plan, nil)
	check(t, err)
	check(t, out.publish(next))
	check(t, os.Rename(out.staged(moved), out.join(moved)))
}

func TestKilledCommitIsFinished(t *testing.T) {
	dir := t.TempDir()
	build(t, dir, texts{"a": "1", "old/x": "1"}.plan())
	interrupt(t, dir, texts{"a": "2", "moved": "2", "waiting": "2"}.plan(), "moved")
	put(t, dir, "waiting", "theirs")
	third := texts{"a": "3"}.plan()
	refuse(t, dir, third, "waiting: sitegen did not write")
	check(t, os.Remove(filepath.Join(dir, "waiting")))
	build(t, dir, third)
	wantClean(t, dir, third, nil)
}

func TestDefaultDir(t *testing.T) {
	for file, want := range map[string]string{
		"other": "public", "public/.gitignore": "public", "public/" + manifestFile: "public",
		"public/logo.svg": "_site", "public": "_site",
	} {
		dir := t.TempDir()
		put(t, dir, file, "")
		if got := DefaultDir(dir); got != filepath.Join(dir, want) {
			t.Errorf("with %s: %s, want %s", file, got, want)
		}
	}
}
