package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// A bench is what a benchmark works with. Its helpers panic on failure, which ends the run.
type bench struct {
	ctx     context.Context
	work    string // a scratch folder that all benchmarks of a run share
	started sync.WaitGroup
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// row prints one result.
func (b *bench) row(work, ours, beside string, ratio float64, target string) {
	fmt.Printf("| %s | %s | %s | %.2f | %s |\n", work, ours, beside, ratio, target)
}

// dir returns a new scratch folder.
func (b *bench) dir() string { return must(os.MkdirTemp(b.work, "")) }

// shared returns the path of a file in ../shared.
func (b *bench) shared(name string) string {
	return must(filepath.Abs(filepath.Join("..", "shared", name)))
}

// sitegen returns the program, built as for a release.
func (b *bench) sitegen() string {
	path := filepath.Join(b.work, "sitegen")
	if _, err := os.Stat(path); err != nil {
		b.run("env", "CGO_ENABLED=0", "go", "build", "-o", path, "./cmd/sitegen")
	}
	return path
}

// corpus lays out copies of a corpus, in sitegen/ and hugo/ of the folder it returns. It is not to be changed.
func (b *bench) corpus(name string, copies int) string {
	dir := filepath.Join(b.work, fmt.Sprintf("%s-%d", name, copies))
	if _, err := os.Stat(dir); err != nil {
		b.run(b.shared("bench/prepare"), b.shared("corpora/"+name+"/docs"), dir, strconv.Itoa(copies))
	}
	return dir
}

// run runs a program to its end and returns what it printed.
func (b *bench) run(program string, args ...string) string {
	out, err := exec.CommandContext(b.ctx, program, args...).CombinedOutput()
	if err != nil {
		panic(fmt.Errorf("%s: %w\n%s", program, err, out[max(0, len(out)-2000):]))
	}
	return string(out)
}

// start runs a server until the benchmark ends, and waits until url answers.
func (b *bench) start(url, program string, args ...string) {
	server := exec.CommandContext(b.ctx, program, args...)
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) }
	check(server.Start())
	b.started.Go(func() { _ = server.Wait() })
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		response, err := http.Get(url)
		if err == nil {
			check(response.Body.Close())
			return
		}
		if time.Now().After(deadline) || b.ctx.Err() != nil {
			panic(fmt.Errorf("%s did not start: %w", program, err))
		}
	}
}

// curlLoop fetches each address with a curl of its own.
func (b *bench) curlLoop(urls []string) {
	b.run("bash", append([]string{"-c", `for url; do curl -sS "$url"; done`, "-"}, urls...)...)
}

// freeAddress returns a loopback host and port that nothing listens on.
func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

// fastest runs each piece of work in turn, several times over, and returns the best time of each.
func fastest(rounds int, work ...func()) []time.Duration {
	best := make([]time.Duration, len(work))
	for round := range rounds {
		for i, do := range work {
			start := time.Now()
			do()
			if took := time.Since(start); round == 0 || took < best[i] {
				best[i] = took
			}
		}
	}
	return best
}

var (
	wrkRate   = regexp.MustCompile(`Requests/sec:\s*([\d.]+)`)
	wrkFaults = regexp.MustCompile(`Non-2xx.*|Socket errors.*`)
)

// wrk returns the requests a second of 32 connections, from the second core. Args end in the address.
func (b *bench) wrk(args ...string) float64 {
	out := b.run("taskset", append([]string{"-c", "1", "wrk", "-t1", "-c32", "-d4s"}, args...)...)
	if fault := wrkFaults.FindString(out); fault != "" {
		panic("wrk: " + fault)
	}
	return must(strconv.ParseFloat(wrkRate.FindStringSubmatch(out)[1], 64))
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.0f ms", d.Seconds()*1000) }

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }
