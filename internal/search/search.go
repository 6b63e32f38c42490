// Package search builds a site's index, and ranks sections from it.
//
// The index is built once, with its BM25 weights as small integers, so that the server (query.go)
// and the browser (search.js) add up the same numbers. Those two are one algorithm: change both.
//
// Each language has a folder, the default language Dir itself, of three kinds of file:
//
//   - index.json, the table, says which of the others holds a key or a section.
//   - N.bin, a shard, is a sorted run of keys with values, each after its length as a uvarint.
//   - N.txt, a pack, holds the fields of a run of sections, each ended by fieldEnd.
//
// Sections are numbered in the order of the pages. No file, and no list of sections for a term,
// grows with the site, which bounds the time of a search and what a browser downloads for it.
package search

import (
	"encoding/binary"
	"iter"
	"strconv"
)

// Dir is the folder of the index within a site.
const Dir = "_search/"

const (
	formatVersion = 1
	tableFile     = "index.json"
	fieldEnd      = '\x1f'
)

// A key is a term, or starts with one of these marks. The value of a term or a phrase is its
// rarity (the idf of BM25) in a byte, then postings. The value of a spelling key is a list of terms.
const (
	phraseMark = "="  // a whole title or heading
	headMark   = " <" // spelling: the terms that start with two letters; the space sorts it first
	tailMark   = " >" // spelling: the terms that end with two letters
)

// The fields of a section in a pack.
const (
	pathField = iota
	titleField
	idField
	headingField
	textField
	fieldCount
)

// A table is the entry to one language's index.
type table struct {
	Version int      `json:"version"`
	Build   string   `json:"build"`  // keeps a browser's cache from mixing two builds
	Langs   []string `json:"langs"`  // of the whole site, the default first
	Shards  []string `json:"shards"` // the first key of each
	Packs   []int    `json:"packs"`  // how many sections each holds
}

func langDir(langs []string, i int) string {
	if i == 0 {
		return Dir
	}
	return Dir + langs[i] + "/"
}

func shardFile(n int) string { return strconv.Itoa(n) + ".bin" }
func packFile(n int) string  { return strconv.Itoa(n) + ".txt" }

// A postingList is sections in rising order: for each, the gap to it as a uvarint, and a weight.
type postingList struct {
	data        []byte
	last, count int32
}

func (l *postingList) add(section int32, weight byte) {
	l.data = append(binary.AppendUvarint(l.data, uint64(section-l.last)), weight)
	l.last = section
	l.count++
}

func postings(data []byte) iter.Seq2[int32, byte] {
	return func(yield func(int32, byte) bool) {
		for section := int32(0); len(data) > 1; {
			gap, size := binary.Uvarint(data)
			if size <= 0 || size == len(data) {
				return
			}
			if section += int32(gap); !yield(section, data[size]) {
				return
			}
			data = data[size+1:]
		}
	}
}

func appendSized[T string | []byte](out []byte, value T) []byte {
	return append(binary.AppendUvarint(out, uint64(len(value))), value...)
}

// cutSized undoes appendSized. Data that is cut short gives nothing.
func cutSized(data []byte) (value, rest []byte) {
	length, size := binary.Uvarint(data)
	if size <= 0 || length > uint64(len(data)-size) {
		return nil, nil
	}
	return data[size:][:length], data[size:][length:]
}
