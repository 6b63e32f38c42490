package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"sitegen/internal/diag"
	"sitegen/internal/inspect"
	"sitegen/internal/wire"
)

func inspectCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "inspect",
		Short: "Say which MCP transport an endpoint speaks, or check a deployed site",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(inspectMCPCommand(), inspectSiteCommand())
	return command
}

func inspectMCPCommand() *cobra.Command {
	var asJSON bool
	var jobs int
	var timeout time.Duration
	command := &cobra.Command{
		Use:   "mcp [URL…]",
		Short: "Say which MCP transport each endpoint speaks",
		Long: `Say which MCP transport each endpoint speaks. No tool is called.
With no URL, or with "-", the addresses are read from standard input, one a line.

Exit status: 0 whatever the endpoints turn out to be; 3 if none of them answered.`,
	}
	flags := command.Flags()
	flags.BoolVar(&asJSON, "json", false, "print an object a line")
	flags.IntVar(&jobs, "jobs", 64, "inspect up to `N` endpoints at a time, and 8 of one origin")
	flags.DurationVar(&timeout, "timeout", inspect.DefaultTimeout, "give each request this `DURATION`")

	command.RunE = func(command *cobra.Command, args []string) error {
		if jobs < 1 || timeout <= 0 {
			return errors.New("--jobs and --timeout must be above zero")
		}
		urls, problems := endpoints(args, os.Stdin)
		if err := newConsole(".").report(problems); err != nil {
			return err
		}
		sender := wire.NewClient(os.Getenv)
		clientFor := func(address string) *http.Client {
			origin, _, _ := wire.ParseURL(address) // endpoints has checked it
			client := sender.Confined(origin, "")
			client.Timeout = timeout
			return client
		}
		counts := map[inspect.Transport]int{}
		for report := range inspect.All(command.Context(), clientFor, urls, jobs) {
			counts[report.Transport]++
			if !asJSON {
				fmt.Println(printable(strings.Join(append([]string{report.URL + ": " + report.Verdict()}, report.Evidence...), "\n    ")))
			} else if err := json.NewEncoder(os.Stdout).Encode(report); err != nil {
				return err
			}
		}
		if err := command.Context().Err(); err != nil {
			return errors.New("interrupted")
		}
		if len(urls) > 1 {
			printClasses(counts, len(urls), asJSON)
		}
		if counts[inspect.Unreachable] == len(urls) {
			return exitStatus(3)
		}
		return nil
	}
	return command
}

// printClasses sums up, on standard error where standard output is for JSON.
func printClasses(counts map[inspect.Transport]int, total int, asJSON bool) {
	var parts []string
	for _, class := range inspect.Transports() {
		if counts[class] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[class], class))
		}
	}
	out := os.Stdout
	if asJSON {
		out = os.Stderr
	}
	fmt.Fprintf(out, "%s: %s\n", count(total, "endpoint"), strings.Join(parts, ", "))
}

// endpoints returns the addresses to inspect. A list may have blank lines and # comments.
func endpoints(args []string, stdin *os.File) (urls []string, problems diag.List) {
	add := func(address string, pos diag.Pos) {
		if _, _, err := wire.ParseURL(address); err != nil {
			problems.Add(diag.New(diag.Mistake, pos, "%.100q is not an http or https address", address).WithHint("write it like https://example.com/mcp"))
		}
		urls = append(urls, address)
	}
	if len(args) == 0 && !term.IsTerminal(int(stdin.Fd())) {
		args = []string{"-"}
	}
	for _, arg := range args {
		if arg != "-" {
			add(arg, diag.Pos{})
			continue
		}
		lines, pos := bufio.NewScanner(stdin), diag.Pos{File: "stdin", Line: 1}
		for ; lines.Scan(); pos.Line++ {
			if line := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\uFEFF")); line != "" && line[0] != '#' {
				add(line, pos)
			}
		}
		if err := lines.Err(); err != nil {
			problems.Add(diag.New(diag.Mistake, pos, "cannot be read: %v", err))
		}
	}
	if len(urls) == 0 && len(problems) == 0 {
		problems.Add(diag.Wrong("give URLs as arguments, or one a line on standard input", "no endpoint to inspect"))
	}
	return urls, problems
}
