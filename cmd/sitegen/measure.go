package main

import (
	"github.com/spf13/cobra"

	"sitegen/internal/build"
	"sitegen/measure"
)

func measureCommand() *cobra.Command {
	var check bool
	command := &cobra.Command{
		Use:   "measure [DIR]",
		Short: "Send every probe and write the records",
		Long: `Send the probes of the site in DIR, write their records, and print what has changed.
With --check nothing is written, and a changed answer fails the run.`,
		Args: cobra.MaximumNArgs(1),
	}
	flags := command.Flags()
	flags.BoolVar(&check, "check", false, "write nothing, and fail on drift")
	measuring := addMeasureFlags(flags)
	flags.StringArrayVar(&measuring.Pages, "page", nil, "measure only this `PAGE`: a file, a folder or a pattern")
	flags.StringArrayVar(&measuring.IDs, "id", nil, "measure only the probes with this `ID`")
	flags.BoolVar(&measuring.json, "json", false, "print an object a probe")

	command.RunE = func(command *cobra.Command, args []string) error {
		mode := measure.Record
		if check {
			mode = measure.Check
		}
		settings, err := measuring.settings(mode)
		if err != nil {
			return err
		}
		settings.Unshown = true
		console := newConsole(dirArg(args))
		result := build.New(build.Options{Dir: dirArg(args), Measuring: settings, Progress: console.progress}).Run(command.Context())
		return measuring.finish(console, result, result.Problems)
	}
	return command
}
