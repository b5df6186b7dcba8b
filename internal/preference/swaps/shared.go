package swaps

import (
	"runtime"
	"sync"
	"weak"

	"elicit/events"
)

// inUse has an entry for each table that is still in use, by content hash.
var inUse sync.Map

type sharedTable struct {
	sync.Mutex
	data weak.Pointer[Data]
}

// Load reads what Encode wrote. Data never changes, so whoever encoded it, a learner, a worker and an audit in one
// process have the same copy of it.
func Load(stored []byte) (*Data, error) { return share(stored, decode) }

func share(stored []byte, read func([]byte) (*Data, error)) (*Data, error) {
	hash := events.ContentHash(stored)
	entry, _ := inUse.LoadOrStore(hash, &sharedTable{})
	shared := entry.(*sharedTable)
	shared.Lock()
	defer shared.Unlock()
	if d := shared.data.Value(); d != nil {
		return d, nil
	}
	d, err := read(stored)
	if err != nil {
		inUse.Delete(hash)
		return nil, err
	}
	shared.data = weak.Make(d)
	runtime.AddCleanup(d, func(hash string) { inUse.Delete(hash) }, hash)
	return d, nil
}
