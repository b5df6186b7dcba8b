package wire

// A Document is something of a session's that its workers may fetch.
type Document string

// The documents.
const (
	Brief Document = "brief" // The session's Started event, as JSON.
	Table Document = "table"
)

// PartSize is the length of every part of a document but the last, which is shorter.
const PartSize = 512 << 10

// A PartRequest asks for one part of a document.
type PartRequest struct {
	Document Document `json:"document"`
	Part     int      `json:"part"`
}

// Cut returns the part that r asks for, which is empty past the document's end.
func (r PartRequest) Cut(document []byte) []byte {
	if r.Part < 0 || r.Part > len(document)/PartSize {
		return nil
	}
	rest := document[r.Part*PartSize:]
	return rest[:min(len(rest), PartSize)]
}
