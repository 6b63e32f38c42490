// Package gitlog reads which commits changed which files, in one call to git.
package gitlog

import (
	"context"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Commit is one commit with every file that it changed.
type Commit struct {
	Time    time.Time
	Subject string
	Files   []File
}

// A File is a change to one file.
type File struct {
	Name   string // from the repository's root; of a file that was moved since, its present name
	Status Status
}

// A Status is git's letter for a kind of change.
type Status byte

// The statuses that matter; any other is an edit.
const (
	Added   Status = 'A'
	Deleted Status = 'D'
	Moved   Status = 'R'
)

// Read returns the commits that touch folders of the repository at root, newest first.
// Without git, or where git refuses, there are none.
func Read(ctx context.Context, root string, folders []string) []Commit {
	// Only exact renames are looked for: others need the files' contents, which a partial clone would fetch.
	args := []string{
		"--literal-pathspecs", "-c", "log.follow=false", "-c", "diff.relative=false", "log", "-z", "--format=%x01%ct%x00%D%x00%s",
		"--name-status", "--full-diff", "--root", "--find-renames=100%", "--no-show-signature", "--no-color", "--encoding=UTF-8", "--",
	}
	git := exec.CommandContext(ctx, "git", append(args, folders...)...)
	git.Dir, git.Env = root, append(os.Environ(), "GIT_NO_LAZY_FETCH=1")
	out, err := git.Output()
	if err != nil {
		return nil
	}
	return parse(string(out))
}

func parse(log string) (commits []Commit) {
	now := map[string]string{} // a file's earlier name → its present one
	present := func(name string) string {
		if moved, ok := now[name]; ok {
			return moved
		}
		return name
	}
	next := func() (field string) {
		field, log, _ = strings.Cut(log, "\x00")
		return field
	}
	for log != "" {
		seconds, _ := strconv.ParseInt(strings.TrimPrefix(next(), "\x01"), 10, 64)
		refs := strings.Split(next(), ", ")
		commit := Commit{Time: time.Unix(seconds, 0).UTC(), Subject: strings.ToValidUTF8(next(), "")}
		moves := map[string]string{}
		for log = strings.TrimPrefix(log, "\n"); log != "" && log[0] != '\x01'; {
			file := File{Status: Status(log[0])}
			next()
			name := next()
			if file.Name = present(name); file.Status == Moved {
				file.Name = present(next())
				moves[name] = file.Name
			}
			commit.Files = append(commit.Files, file)
		}
		maps.Copy(now, moves)
		// The oldest commit of a shallow clone seems to add every file.
		if !slices.Contains(refs, "grafted") {
			commits = append(commits, commit)
		}
	}
	return commits
}
