package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"sitegen/internal/build"
	"sitegen/internal/hosts"
	"sitegen/internal/output"
)

func buildCommand() *cobra.Command {
	var options build.Options
	var measure, strict bool
	command := &cobra.Command{
		Use:   "build [DIR]",
		Short: "Write the site",
		Long:  "Write the site in DIR, or the reference of one OpenAPI spec. No request is sent without --measure.",
		Args:  cobra.MaximumNArgs(1),
	}
	flags := command.Flags()
	flags.StringVar(&options.Out, "out", "", "write to `OUT` (default DIR/public)")
	flags.StringVar(&options.Flags.URL, "url", "", "the site's address, in place of the config's `URL`")
	flags.StringVar(&options.Flags.Host, "host", "", "build for `HOST`: static, sitegen, cloudflare, nginx or caddy")
	flags.BoolVar(&measure, "measure", false, "send every probe and write the records first")
	flags.BoolVar(&strict, "strict", false, "fail on broken links, missing includes and unknown syntax")
	measuring := addMeasureFlags(flags)

	command.RunE = func(command *cobra.Command, args []string) error {
		start := time.Now()
		console := newConsole(dirArg(args))
		out := cmp.Or(options.Out, output.DefaultDir(console.dir))
		var err error
		if options.Out, err = filepath.Abs(out); err != nil {
			return err
		}
		if options.Measuring, err = measuring.forBuild(measure); err != nil {
			return err
		}
		options.Dir, options.Progress = dirArg(args), console.progress
		result := build.New(options).Run(command.Context())
		problems := result.Problems
		if strict {
			problems = problems.Strict()
		}
		if err := measuring.finish(console, result, problems); err != nil {
			return err
		}
		summary, problems := output.Write(command.Context(), out, result.Plan, func(done, total int) { console.progress("writing", done, total) })
		if problems == nil {
			problems = hosts.Limits(result.Site.Config.Host, summary.Sizes)
		}
		if err := console.report(problems); err != nil {
			return err
		}
		fmt.Printf("built %s into %s in %s: %d written, %d unchanged, %d removed\n", count(len(result.Site.Pages), "page"),
			out, time.Since(start).Round(time.Millisecond), summary.Written, summary.Unchanged, summary.Removed)
		return nil
	}
	return command
}
