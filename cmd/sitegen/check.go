package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"sitegen/internal/build"
)

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check [DIR]",
		Short: "Report broken links, anchors, includes and records",
		Long:  "Report every broken link, anchor, include and record. Nothing is written and no request is sent.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			console := newConsole(dirArg(args))
			result := build.New(build.Options{Dir: dirArg(args), Progress: console.progress}).Run(command.Context())
			if err := console.report(append(result.Problems.Strict(), result.Plan.Check()...)); err != nil {
				return err
			}
			fmt.Printf("checked %s: no problem\n", count(len(result.Site.Pages), "page"))
			return nil
		},
	}
}
