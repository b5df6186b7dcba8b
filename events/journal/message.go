package journal

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/goccy/go-json"
	"github.com/nats-io/nats.go"
)

const (
	frameHeader = "Elicit-Frame"

	// headerRoom is more than a message's headers can take.
	headerRoom = 8 << 10
	// maxPart lets a stream move to a server with the default payload limit.
	maxPart = 1 << 20
)

// A frame is the header of a stored message. The payload is lines of the log.
//
// An append that outgrows a message is cut into parts, at any byte, and counts only once its
// last part is stored. A message with no payload just moves the fence.
type frame struct {
	// Summary describes the log up to the last finished append, which may be this message's.
	Summary Summary `json:"summary"`
	// Origin is the position after which the log starts. Before it lie deleted sessions of the same name.
	Origin uint64 `json:"origin,omitempty"`
	// Writer lets a writer recognise its own message after a lost acknowledgement.
	Writer string `json:"writer"`
	// Part counts an append's messages from 0. More marks all but the last.
	Part int  `json:"part,omitempty"`
	More bool `json:"more,omitempty"`
	// Deleted marks the message that replaces a deleted log.
	Deleted bool `json:"deleted,omitempty"`
	// Size is the payload's length, by which Salvage finds its end.
	Size int `json:"size"`
}

// A message is a stored frame. Its position is its sequence number in the stream.
type message struct {
	frame
	position uint64
	payload  []byte
}

func (f frame) encode(payload []byte) (*nats.Msg, error) {
	f.Size = len(payload)
	header, err := json.Marshal(f)
	if err != nil {
		return nil, err
	}
	return &nats.Msg{
		Subject: subjectOf(f.Summary.Session),
		Header:  nats.Header{frameHeader: {string(header)}},
		Data:    payload,
	}, nil
}

func decodeMessage(position uint64, header nats.Header, payload []byte) (message, error) {
	m := message{position: position, payload: payload}
	if err := json.Unmarshal([]byte(header.Get(frameHeader)), &m.frame); err != nil {
		return m, &DamagedError{Cause: fmt.Errorf("message %d has no valid %s header", position, frameHeader)}
	}
	return m, nil
}

// An assembly joins the parts of appends.
type assembly struct {
	texts [][]byte
	open  []byte // The start of a line that the next part continues.
}

// add returns the append that a message completes, in texts of whole lines, so that a very large one
// need not be decoded all at once. It forgets an append that its writer left unfinished.
func (a *assembly) add(m message) (texts [][]byte) {
	if m.Part == 0 {
		*a = assembly{}
	}
	end := bytes.LastIndexByte(m.payload, '\n') + 1
	if end > 0 {
		whole := m.payload[:end]
		if len(a.open) > 0 {
			whole = slices.Concat(a.open, whole)
		}
		a.texts, a.open = append(a.texts, whole), nil
	}
	if a.open = append(a.open, m.payload[end:]...); !m.More {
		texts, *a = a.texts, assembly{}
	}
	return texts
}
