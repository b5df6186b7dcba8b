package worker

import (
	"fmt"
	"slices"
	"sync"

	"elicit/events"
	"elicit/internal/preference/prefer"
)

// keptBytes bounds the tables that a process keeps, by their size in the log. The latest is always kept.
const keptBytes = 256 << 20

// Tables holds the tables that workers have loaded. It is safe for concurrent use.
type Tables struct {
	mu     sync.Mutex
	tables []*table // The least recently used first.
}

type table struct {
	hash string
	size int // Guarded by Tables.mu.

	loading sync.Mutex
	data    *prefer.Data
}

// NewTables returns an empty set.
func NewTables() *Tables { return &Tables{} }

// load fetches a table once, however many workers want it at the same time.
func (ts *Tables) load(hash string, fetch func() ([]byte, error)) (*prefer.Data, error) {
	t := ts.use(hash)
	t.loading.Lock()
	defer t.loading.Unlock()
	if t.data != nil {
		return t.data, nil
	}
	content, err := fetch()
	if err != nil {
		return nil, err
	}
	if got := events.ContentHash(content); got != hash {
		return nil, fmt.Errorf("the table that arrived has the hash %s, and the job is about %s", got, hash)
	}
	if t.data, err = prefer.Load(content); err != nil {
		return nil, err
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	t.size = len(content)
	return t.data, nil
}

func (ts *Tables) use(hash string) *table {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	wanted := &table{hash: hash}
	if i := slices.IndexFunc(ts.tables, func(t *table) bool { return t.hash == hash }); i >= 0 {
		wanted = ts.tables[i]
		ts.tables = slices.Delete(ts.tables, i, i+1)
	}
	total := wanted.size
	for i, t := range slices.Backward(ts.tables) {
		if total += t.size; total > keptBytes {
			ts.tables = slices.Delete(ts.tables, 0, i+1)
			break
		}
	}
	ts.tables = append(ts.tables, wanted)
	return wanted
}

func (ts *Tables) clear() {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.tables = nil
}
