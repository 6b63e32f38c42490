package search

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// An Index is one language's index, read as it is needed. It is safe for concurrent use.
type Index struct {
	table
	Lang     string
	dir      string
	read     func(path string) ([]byte, error)
	packEnds []int     // the number after each pack's last section
	boards   sync.Pool // of *board
}

// Open returns the index of each language, the default first. Read returns a file of the site,
// and should keep those that are asked for often: an Index keeps none.
func Open(read func(path string) ([]byte, error)) ([]*Index, error) {
	var all []*Index
	for langs := []string{""}; len(all) < len(langs); {
		x := &Index{dir: langDir(langs, len(all)), read: read}
		data, err := read(x.dir + tableFile)
		if err == nil {
			err = json.Unmarshal(data, &x.table)
		}
		if x.Version != 0 && x.Version != formatVersion {
			err = fmt.Errorf("it has version %d and this sitegen reads %d; build the site again", x.Version, formatVersion)
		}
		if err == nil && (len(x.Langs) <= len(all) || len(x.Shards) == 0) {
			err = errors.New("its table is incomplete")
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the search index: %w", err)
		}
		x.Lang = x.Langs[len(all)]
		sections := 0
		for _, count := range x.Packs {
			sections += count
			x.packEnds = append(x.packEnds, sections)
		}
		x.boards.New = func() any { return &board{scores: make([]score, sections)} }
		all, langs = append(all, x), x.Langs
	}
	return all, nil
}

// Pick returns the index for a language tag, or failing that for its main language, or nil.
func Pick(all []*Index, lang string) *Index {
	if lang == "" {
		return all[0]
	}
	main := func(tag string) string { return strings.Split(tag, "-")[0] }
	for _, form := range []func(string) string{strings.TrimSpace, main} {
		if i := slices.IndexFunc(all[0].Langs, func(l string) bool { return strings.EqualFold(form(l), form(lang)) }); i >= 0 {
			return all[i]
		}
	}
	return nil
}

// A reader reads for one search. It keeps the first error, and goes on as if nothing were there.
type reader struct {
	*Index
	err error
}

func (r *reader) file(name string) []byte {
	data, err := r.read(r.dir + name)
	if err != nil && r.err == nil {
		r.err = fmt.Errorf("cannot read the search index: %w", err)
	}
	return data
}

// shardOf returns the number of the shard where key is, or would be.
func (x *Index) shardOf(key string) int {
	n, found := slices.BinarySearch(x.Shards, key)
	if found {
		return n
	}
	return n - 1
}

// scan visits the keys of shard n that start with prefix.
func (r *reader) scan(n int, prefix string, visit func(key, value []byte)) {
	var key, value []byte
	for data := r.file(shardFile(n)); len(data) > 0; {
		key, data = cutSized(data)
		value, data = cutSized(data)
		if start := key[:min(len(key), len(prefix))]; string(start) > prefix {
			return
		} else if string(start) == prefix && len(value) > 0 {
			visit(key, value)
		}
	}
}

// get returns the value of a key, or nil.
func (r *reader) get(key string) (found []byte) {
	r.scan(r.shardOf(key), key, func(k, value []byte) {
		if len(k) == len(key) {
			found = value
		}
	})
	return found
}

func (r *reader) section(number int) (fields [fieldCount]string) {
	n, _ := slices.BinarySearch(r.packEnds, number+1)
	data := r.file(packFile(n))
	for range (number - r.packEnds[n] + r.Packs[n]) * fieldCount {
		data = data[bytes.IndexByte(data, fieldEnd)+1:]
	}
	for i := range fields {
		field, rest, _ := bytes.Cut(data, []byte{fieldEnd})
		fields[i], data = string(field), rest
	}
	return fields
}
