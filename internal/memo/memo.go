// Package memo keeps the results of costly work, up to a number of bytes.
package memo

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"
)

// A Cache drops the values used longest ago when it is over its budget, though never the last one.
// It is safe for concurrent use.
type Cache[V any] struct {
	making singleflight.Group

	mu     sync.Mutex
	recent *simplelru.LRU[string, sized[V]]
	free   int
}

type sized[V any] struct {
	value V
	size  int
}

// Forget is the size of a value that is to be returned but not kept.
const Forget = -1

// New returns a cache of budget bytes.
func New[V any](budget int) *Cache[V] {
	recent, _ := simplelru.NewLRU[string, sized[V]](math.MaxInt, nil) // only a size below 1 fails
	return &Cache[V]{recent: recent, free: budget}
}

// Get returns the value of key, and makes it first if need be, once for all who ask at a time.
func (c *Cache[V]) Get(key string, makeValue func() (value V, size int, err error)) (V, error) {
	c.mu.Lock()
	kept, ok := c.recent.Get(key)
	c.mu.Unlock()
	if ok {
		return kept.value, nil
	}
	made, err, _ := c.making.Do(key, func() (any, error) {
		value, size, err := makeValue()
		if err == nil && size != Forget {
			c.add(key, sized[V]{value, size + len(key)})
		}
		return value, err
	})
	return made.(V), err
}

func (c *Cache[V]) add(key string, item sized[V]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.recent.Contains(key) {
		return
	}
	c.recent.Add(key, item)
	for c.free -= item.size; c.free < 0 && c.recent.Len() > 1; {
		_, oldest, _ := c.recent.RemoveOldest()
		c.free += oldest.size
	}
}
