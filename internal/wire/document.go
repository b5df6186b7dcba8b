package wire

import "cmp"

// A Document is something of a session's that its workers may fetch.
type Document string

// The documents.
const (
	Brief Document = "brief" // The session's Started event, as JSON.
	Table Document = "table"
)

// MaxPart is the most bytes in one part of a document.
const MaxPart = 512 << 10

// A PartRequest asks for one part of a document.
type PartRequest struct {
	Document Document `json:"document"`
	Part     int      `json:"part"`
	// Size is the length of every part but the last, which is shorter. It is MaxPart unless the broker carries less.
	Size int `json:"size,omitempty"`
}

// Cut returns the part that r asks for, which is empty past the document's end.
func (r PartRequest) Cut(document []byte) []byte {
	size := cmp.Or(r.Size, MaxPart)
	if size < 0 || size > MaxPart || r.Part < 0 || r.Part > len(document)/size {
		return nil
	}
	rest := document[r.Part*size:]
	return rest[:min(len(rest), size)]
}
