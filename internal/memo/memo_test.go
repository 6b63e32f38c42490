package memo

import (
	"errors"
	"testing"
)

func TestCache(t *testing.T) {
	cache := New[int](25)
	for i, step := range []struct {
		key  string
		size int
		err  error
		made bool
	}{
		{"a", 10, nil, true}, {"b", 10, nil, true}, {"a", 10, nil, false},
		{"c", 10, nil, true}, {"a", 10, nil, false}, {"b", 10, nil, true},
		{"huge", 99, nil, true}, {"huge", 99, nil, false}, {"b", 10, nil, true}, {"huge", 99, nil, true},
		{"once", Forget, nil, true}, {"once", Forget, nil, true},
		{"bad", 1, errors.ErrUnsupported, true}, {"bad", 1, nil, true},
	} {
		made := false
		got, err := cache.Get(step.key, func() (int, int, error) { made = true; return step.size, step.size, step.err })
		if got != step.size || !errors.Is(err, step.err) || made != step.made {
			t.Errorf("step %d %+v: got %d, %v, made %v", i, step, got, err, made)
		}
	}
}
