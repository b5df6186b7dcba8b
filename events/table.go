package events

import (
	"crypto/sha256"
	"slices"
)

// tablePart keeps a DataStored event, in base64, well inside NATS's default payload limit.
const tablePart = 512 << 10

// ContentHash names data by its SHA-256.
func ContentHash(data []byte) string { return Hash(sha256.Sum256(data)).String() }

// StoreTable returns a table's content hash, and the DataStored events that carry it. Parts count from 1.
func StoreTable(data []byte) (hash string, parts []Event) {
	hash = ContentHash(data)
	count := (len(data) + tablePart - 1) / tablePart
	for part := range slices.Chunk(data, tablePart) {
		parts = append(parts, DataStored{Hash: hash, Part: len(parts) + 1, Parts: count, Bytes: part})
	}
	return hash, parts
}
