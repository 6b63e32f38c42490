package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/spf13/cobra"

	"sitegen/internal/diag"
	"sitegen/internal/inspect/sitecheck"
	"sitegen/internal/wire"
)

// mostShown is how many faults of one check are printed without --json.
const mostShown = 5

func inspectSiteCommand() *cobra.Command {
	var asJSON bool
	var pages int
	var timeout time.Duration
	command := &cobra.Command{
		Use:   "site URL",
		Short: "Check that a deployed site gives programs what it advertises",
		Long: `Check a deployed site from outside: its twins and their aliases, negotiation, caches, HEAD,
media types, indexes and their links, and the doors that its llms.txt names.

Exit status: 0 if no check fails; 1 if one does; 3 if the site did not answer.`,
		Args: cobra.ExactArgs(1),
	}
	flags := command.Flags()
	flags.BoolVar(&asJSON, "json", false, "print an object a line")
	flags.IntVar(&pages, "pages", 20, "ask for up to `N` pages in every form")
	flags.DurationVar(&timeout, "timeout", 30*time.Second, "give each request this `DURATION`")

	command.RunE = func(command *cobra.Command, args []string) error {
		if pages < 1 || timeout <= 0 {
			return errors.New("--pages and --timeout must be above zero")
		}
		site, err := url.Parse(args[0])
		if err != nil || site.Hostname() == "" || site.Scheme != "http" && site.Scheme != "https" {
			return diag.Wrong("write it like https://example.com/docs", "%q is not an http or https address", args[0])
		}
		client := &http.Client{Transport: policed{wire.NewClient(os.Getenv)}, Timeout: timeout}
		findings, err := sitecheck.Run(command.Context(), client, site, pages)
		if command.Context().Err() != nil {
			return errors.New("interrupted")
		} else if err != nil {
			return newConsole(".").report(diag.List{diag.New(diag.Outage, diag.Pos{}, "the site did not answer: %v", err)})
		}
		return printFindings(findings, asJSON)
	}
	return command
}

// policed holds each request to the address policy, since a site's redirects and doors may lead anywhere.
type policed struct{ client *wire.Client }

func (p policed) RoundTrip(r *http.Request) (*http.Response, error) {
	origin, _, err := wire.ParseURL(r.URL.String())
	if err != nil {
		return nil, err
	}
	return p.client.Confined(origin, "").Transport.RoundTrip(r)
}

// printFindings returns the exit status that the findings call for.
func printFindings(findings []sitecheck.Finding, asJSON bool) (status error) {
	shown := 0
	for i, f := range findings {
		if f.Status == sitecheck.Fail {
			status = exitStatus(1)
		}
		if asJSON {
			if err := json.NewEncoder(os.Stdout).Encode(f); err != nil {
				return err
			}
			continue
		}
		if shown++; f.Fix == "" {
			fmt.Printf("%s  %-12s %s\n", f.Status, f.Check, f.Detail)
		} else if shown <= mostShown {
			fmt.Println(printable(fmt.Sprintf("%s  %-12s %s: %s\n%19sfix: %s", f.Status, f.Check, f.URL, f.Detail, "", f.Fix)))
		}
		if i+1 == len(findings) || findings[i+1].Check != f.Check {
			if shown > mostShown {
				fmt.Printf("%s  %-12s and %d more, which --json lists\n", f.Status, f.Check, shown-mostShown)
			}
			shown = 0
		}
	}
	return status
}
