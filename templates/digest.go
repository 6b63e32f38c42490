package templates

import (
	"encoding/hex"

	"github.com/zeebo/xxh3"
)

// nameHash is how many digits of a hash go in a file's name.
const nameHash = 10

// A digest gathers the texts that a key stands for.
type digest struct{ texts []byte }

func (d *digest) add(texts ...string) {
	for _, text := range texts {
		d.texts = append(append(d.texts, text...), 0)
	}
}

// take returns the key of what was added, and starts afresh.
func (d *digest) take() string {
	key := hashOf(d.texts)
	d.texts = d.texts[:0]
	return key
}

func hashOf(data []byte) string {
	sum := xxh3.Hash128(data).Bytes()
	return hex.EncodeToString(sum[:])
}
