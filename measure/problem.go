package measure

import (
	"errors"
	"strings"

	"sitegen/internal/diag"
)

func mistake(hint, format string, args ...any) error {
	return diag.New(diag.Mistake, diag.Pos{}, format, args...).WithHint(hint)
}

// asProblem returns the problem that err is, or else a new one of that kind.
func asProblem(err error, kind diag.Kind) diag.Problem {
	if problem, ok := errors.AsType[diag.Problem](err); ok {
		return problem
	}
	return diag.New(kind, diag.Pos{}, "%v", err)
}

func suggest(word string, known []string) string {
	if hint := diag.DidYouMean(word, known); hint != "" {
		return hint
	}
	return "the choices are " + strings.Join(known, ", ")
}
