package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"sitegen/internal/build"
	"sitegen/internal/config"
	"sitegen/internal/diag"
	"sitegen/internal/output"
	"sitegen/internal/serve"
)

type serveFlags struct {
	addr, url, log string
	measure, watch bool
	measuring      *measureFlags
}

func serveCommand() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use:   "serve [DIR]",
		Short: "Serve a source folder or a built one",
		Long: `Serve the site in DIR, choosing each page's form by Accept. A source folder is built in memory.
A built folder is served as it was built, and each later build of it is picked up.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return f.run(command.Context(), dirArg(args)) },
	}
	flags := command.Flags()
	flags.StringVar(&f.addr, "addr", "", "listen on `HOST:PORT` (default 127.0.0.1:8080, or :$PORT where that is set)")
	flags.StringVar(&f.url, "url", "", "the public `URL` of a source folder (default the address listened on)")
	flags.StringVar(&f.log, "log", "", "the access log's `FORMAT`: json, text or off (default json, or off with --watch)")
	flags.BoolVar(&f.measure, "measure", false, "send every probe first, and write no record")
	flags.BoolVar(&f.watch, "watch", false, "build again on every change, and reload the browser")
	f.measuring = addMeasureFlags(flags)
	return command
}

func (f *serveFlags) run(ctx context.Context, dir string) error {
	buffer := serve.NewLogBuffer(os.Stderr)
	defer buffer.Drain()
	options := serve.Options{Watch: f.watch}
	switch {
	case f.log == "json", f.log == "" && !f.watch:
		options.Log = slog.New(slog.NewJSONHandler(buffer, nil))
	case f.log == "text":
		options.Log = slog.New(slog.NewTextHandler(buffer, nil))
	case f.log != "off" && f.log != "":
		return fmt.Errorf("--log %q is not json, text or off", f.log)
	}

	// Connections wait in the listener's queue until the first build is done.
	listener, err := net.Listen("tcp", listenAddress(f.addr, os.Getenv("PORT")))
	if err != nil {
		return diag.Wrong("choose another address; --addr 127.0.0.1:0 takes any free port", "cannot %v", err)
	}
	defer listener.Close()
	address := listener.Addr().(*net.TCPAddr)
	options.Loopback = address.IP.IsLoopback()
	server := serve.New(options)

	if !output.IsBuilt(dir) {
		return f.serveSource(ctx, dir, server, listener)
	}
	snapshot, err := server.Follow(dir)
	switch {
	case err != nil:
		return err
	case f.measure || f.watch || f.url != "" && strings.TrimRight(f.url, "/") != snapshot.Index.URL:
		return diag.Wrong("give --url and --measure to sitegen build, or serve the source folder",
			"%s is a built folder, and is served as it was built", dir)
	}
	announce(listener, snapshot.Index)
	return server.Serve(ctx, listener)
}

func (f *serveFlags) serveSource(ctx context.Context, dir string, server *serve.Server, listener net.Listener) error {
	console := newConsole(dir)
	options := build.Options{Dir: dir, Progress: console.progress}
	options.Flags.URL = cmp.Or(f.url, ownURL(listener.Addr().(*net.TCPAddr)))
	var err error
	if options.Measuring, err = f.measuring.forServe(f.measure); err != nil {
		return err
	}
	options.Measuring.Preview = f.watch

	var last diag.List
	show := func(result *build.Result) error {
		snapshot, problems := tryOut(result)
		if snapshot != nil {
			server.Show(snapshot)
		} else if f.watch {
			server.ShowProblems(console.located(problems))
		}
		news := withoutOldWarnings(problems, last)
		if snapshot != nil { // a failed run may have stopped short of them
			last = problems
		}
		if f.watch && len(result.Measured.Outcomes) == 0 { // most saves send no probe
			return console.report(news)
		}
		return f.measuring.finish(console, result, news)
	}
	builder := build.New(options)
	first := builder.Run(ctx)
	// A preview waits for a mistake to be mended, if it has a folder to watch.
	if err := show(first); err != nil && (!f.watch || first.Tree == nil) {
		return err
	}
	announce(listener, first.Plan.Index)
	if !f.watch {
		return server.Serve(ctx, listener)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return server.Serve(ctx, listener) })
	group.Go(func() error {
		return builder.Watch(ctx, first, func(result *build.Result) {
			if show(result) == nil {
				fmt.Printf("%s built %s\n", time.Now().Format(time.TimeOnly), count(len(result.Plan.Index.Pages), "page"))
			}
		})
	})
	return group.Wait()
}

// tryOut returns the result's snapshot if it is fit to serve. Pages are rendered on demand, so one
// is rendered here to find a broken template before it replaces a good site.
func tryOut(result *build.Result) (*output.Snapshot, diag.List) {
	problems := append(result.Plan.Check(), result.Problems...)
	if problems.Status() != 0 {
		return nil, problems
	}
	snapshot := output.InMemory(result.Plan)
	if pages := snapshot.Index.Pages; len(pages) > 0 {
		if _, err := snapshot.Open(pages[0].HTML); err != nil {
			return nil, append(problems, output.Problem(pages[0].HTML, err))
		}
	}
	return snapshot, problems
}

// withoutOldWarnings keeps a site's standing warnings from burying what the last edit did.
func withoutOldWarnings(problems, last diag.List) diag.List {
	old := map[[2]string]bool{}
	for _, p := range last {
		old[[2]string{p.File, p.Msg}] = p.Kind <= diag.Flaw
	}
	return slices.DeleteFunc(slices.Clone(problems), func(p diag.Problem) bool { return old[[2]string{p.File, p.Msg}] })
}

// listenAddress follows the platforms that set PORT, which reach a server from outside its machine.
func listenAddress(flag, port string) string {
	if flag == "" && port != "" {
		return ":" + port
	}
	return cmp.Or(flag, "127.0.0.1:8080")
}

// ownURL returns "" for a listener on every interface, which has no one address.
func ownURL(address *net.TCPAddr) string {
	if address.IP.IsUnspecified() {
		return ""
	}
	return "http://" + address.String()
}

func announce(listener net.Listener, index output.Index) {
	address := listener.Addr().(*net.TCPAddr)
	_, base := config.SplitURL(index.URL)
	fmt.Printf("serving %s at %s%s/\n", count(len(index.Pages), "page"), cmp.Or(ownURL(address), fmt.Sprintf("http://localhost:%d", address.Port)), base)
}
