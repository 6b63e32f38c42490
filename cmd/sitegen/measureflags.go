package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/pflag"

	"sitegen/internal/wire"
	"sitegen/measure"
)

// measureFlags are the flags of every command that measures.
type measureFlags struct {
	measure.Settings
	targets, secrets []string
	junit            string
	json             bool
}

func addMeasureFlags(flags *pflag.FlagSet) *measureFlags {
	m := &measureFlags{}
	flags.StringArrayVar(&m.targets, "target", nil, "send a target's probes to another deployment: `NAME=URL`")
	flags.StringArrayVar(&m.secrets, "secret", nil, "take $NAME from the environment, for one origin: `NAME@ORIGIN`")
	flags.StringSliceVar(&m.AllowWrites, "allow-writes", nil, "let methods beyond GET, HEAD and OPTIONS go to a target's `NAME` or to an origin")
	flags.BoolVar(&m.AllowStale, "allow-stale", false, "use the old records of a target that is down")
	flags.DurationVar(&m.Wait, "wait", 0, "wait up to `DURATION` for a service that is starting")
	flags.StringVar(&m.junit, "junit", "", "write a JUnit report of the probes to `FILE`")
	return m
}

// forBuild returns how build measures: with send, it writes records and dates the pages.
func (m *measureFlags) forBuild(send bool) (measure.Settings, error) {
	m.Dated = send
	return m.settingsIf(send, measure.Record)
}

// forServe returns how serve measures: with send, in memory only.
func (m *measureFlags) forServe(send bool) (measure.Settings, error) {
	return m.settingsIf(send, measure.InMemory)
}

func (m *measureFlags) settingsIf(send bool, mode measure.Mode) (measure.Settings, error) {
	if send {
		return m.settings(mode)
	}
	if len(m.targets)+len(m.secrets)+len(m.AllowWrites) > 0 || m.Wait != 0 || m.junit != "" {
		return measure.Settings{}, errors.New("nothing is sent without --measure, so --target, --secret, --allow-writes, --wait and --junit need it")
	}
	return measure.Settings{}, nil
}

var secretFlag = regexp.MustCompile(`^([A-Za-z_]\w*)@(.+)$`)

func (m *measureFlags) settings(mode measure.Mode) (measure.Settings, error) {
	m.Mode, m.Getenv, m.Substitutes = mode, os.Getenv, map[string]string{}
	for _, flag := range m.targets {
		name, address, found := strings.Cut(flag, "=")
		if !found || m.Substitutes[name] != "" {
			return m.Settings, fmt.Errorf("--target takes NAME=URL, once for each name, not %q", flag)
		}
		m.Substitutes[name] = address
	}
	for _, flag := range m.secrets {
		// The flag is not repeated in the message: by a slip of the shell it may be the value itself.
		wrong := errors.New("--secret takes a variable's name, without $, and an origin, without a path: API_KEY@https://api.example.com")
		parts := secretFlag.FindStringSubmatch(flag)
		if parts == nil {
			return m.Settings, wrong
		}
		origin, user, err := wire.ParseURL(parts[2])
		if err != nil || user != nil || origin.Target != "/" {
			return m.Settings, wrong
		}
		value := strings.TrimRight(os.Getenv(parts[1]), "\r\n")
		if strings.TrimSpace(value) == "" && parts[1] != strings.ToUpper(parts[1]) {
			return m.Settings, fmt.Errorf("the variable named for %s is not set; %w", origin.Origin(), wrong)
		} else if strings.TrimSpace(value) == "" {
			return m.Settings, fmt.Errorf("--secret: $%s is not set in the environment", parts[1])
		}
		m.Secrets = append(m.Secrets, measure.Secret{Name: parts[1], Value: value, Origin: origin.Origin()})
	}
	return m.Settings, nil
}
