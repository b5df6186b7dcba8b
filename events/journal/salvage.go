package journal

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"os"
	"slices"

	"elicit/events"
)

// A Salvage rebuilds logs from the bytes of a damaged store, without the server's help:
// the server gives up on a whole file at its first bad byte. It trusts only the hash chains.
type Salvage struct {
	// The sound lines of all sessions wait in one file, so that memory does not grow with the store.
	scratch *os.File
	size    int64
	err     error

	logs map[string]*salvagedLog
	// unfinished has, by session, the append whose last part has not been met.
	unfinished map[string]*unfinishedAppend
}

// A salvagedLog is a value, so that a copy keeps the log as it stood.
type salvagedLog struct {
	chain events.Chain
	// Its lines are in the earlier spans of the scratch file, and then in the last.
	earlier []span
	last    span
	// unanswered is the length of the last line if that is an example, which no oracle may be asked.
	unanswered int64
}

type span struct{ from, to int64 }

type unfinishedAppend struct {
	before salvagedLog
	open   []byte // The start of a line that the next part continues.
}

// Salvaged says how much of a session was saved.
type Salvaged struct {
	Session string `json:"session"`
	Kept    uint64 `json:"kept"`
	// Lost counts the later events that are known to have been recorded.
	Lost uint64 `json:"lost"`
}

// NewSalvage returns a salvage that keeps what it finds in an empty file.
func NewSalvage(scratch *os.File) *Salvage {
	return &Salvage{scratch: scratch, logs: map[string]*salvagedLog{}, unfinished: map[string]*unfinishedAppend{}}
}

// Scan takes the next of the stream's files, in the order written.
func (s *Salvage) Scan(file []byte) {
	for stored := range bytes.SplitSeq(file, []byte(frameHeader+": ")) {
		var f frame
		header, _, _ := bytes.Cut(stored, []byte("\r\n"))
		if json.Unmarshal(header, &f) == nil {
			stored = s.unwrap(f, stored)
		}
		for line := range bytes.Lines(stored) {
			if start := bytes.Index(line, []byte(events.LineStart)); start >= 0 {
				s.attach(f.Summary.Session, line[start:])
			}
		}
	}
}

// unwrap returns the text in which to look for a message's lines. A frame may be damaged too,
// so it is believed only where there is no other way.
func (s *Salvage) unwrap(f frame, stored []byte) []byte {
	session := f.Summary.Session
	if f.Deleted {
		delete(s.logs, session)
	}
	parts := s.unfinished[session]
	if parts != nil && f.Part == 0 {
		// A new append starts where the abandoned one did, unless only that one's last frame was lost.
		if log := s.logs[session]; log != nil && !log.continues(stored) {
			*log = parts.before
		}
		parts = nil
	}
	if parts == nil {
		parts = &unfinishedAppend{before: *cmp.Or(s.logs[session], &salvagedLog{})}
	}
	if s.unfinished[session] = parts; !f.More {
		delete(s.unfinished, session)
	}
	if f.Part == 0 && !f.More {
		return stored
	}
	_, payload, _ := bytes.Cut(stored, []byte("\r\n\r\n"))
	text := append(parts.open, payload[:max(0, min(f.Size, len(payload)))]...) //nolint:gocritic // The rest is put back below.
	end := bytes.LastIndexByte(text, '\n') + 1
	parts.open = text[end:]
	return text[:end]
}

// continues reports whether a message's first line is the log's next.
func (l *salvagedLog) continues(stored []byte) bool {
	line, _, _ := bytes.Cut(stored[max(0, bytes.Index(stored, []byte(events.LineStart))):], []byte("\n"))
	records, _ := new(l.chain).Verify(line)
	return len(records) > 0
}

// attach adds a line to the log that it continues, which is most likely the given session's.
func (s *Salvage) attach(session string, line []byte) {
	if log := s.logs[session]; log != nil && s.extend(log, line) != nil {
		return
	}
	fresh := &salvagedLog{}
	if first := s.extend(fresh, line); first != nil {
		if started, ok := first.(events.Started); ok && CheckName(started.Session) == nil {
			s.logs[started.Session] = fresh
		}
		return
	}
	for _, log := range s.logs {
		if s.extend(log, line) != nil {
			return
		}
	}
}

// extend returns the line's event, or nil if the line is not the log's next.
func (s *Salvage) extend(log *salvagedLog, line []byte) events.Event {
	records, _ := log.chain.Verify(line)
	if len(records) == 0 {
		return nil
	}
	n, err := s.scratch.Write(append(slices.Clip(records[0].Line), '\n'))
	if log.last.to != s.size {
		log.earlier, log.last.from = append(log.earlier, log.last), s.size
	}
	s.size, s.err = s.size+int64(n), cmp.Or(s.err, err)
	log.last.to, log.unanswered = s.size, 0
	if asked, ok := records[0].Event.(events.Asked); ok && asked.Purpose == events.Example {
		log.unanswered = int64(n)
	}
	return records[0].Event
}

// Restore imports the salvaged logs into an empty journal. The damaged journal's heads tell what was lost.
func (s *Salvage) Restore(ctx context.Context, into *Journal, damagedHeads string) ([]Salvaged, error) {
	noted, err := heads(damagedHeads).all()
	if err := cmp.Or(s.err, err); err != nil {
		return nil, err
	}
	recorded := map[string]uint64{}
	for _, h := range noted {
		recorded[h.Session] = h.Events
	}
	for session, log := range s.logs {
		// An append without its last part counts only if the head shows that it once had one.
		if parts := s.unfinished[session]; parts != nil && recorded[session] <= parts.before.chain.Seq {
			*log = parts.before
		}
		if log.chain.Seq == 0 {
			delete(s.logs, session)
		} else if _, known := recorded[session]; !known {
			recorded[session] = 0
		}
	}
	var report []Salvaged
	for _, session := range slices.Sorted(maps.Keys(recorded)) {
		var summary Summary
		if log := s.logs[session]; log != nil {
			if summary, err = into.Import(ctx, events.Read(s.text(log))); err != nil {
				return nil, err
			}
		}
		kept := summary.Events
		report = append(report, Salvaged{Session: session, Kept: kept, Lost: max(recorded[session], kept) - kept})
	}
	return report, nil
}

func (s *Salvage) text(log *salvagedLog) io.Reader {
	var pieces []io.Reader
	for _, piece := range append(log.earlier, span{log.last.from, log.last.to - log.unanswered}) {
		pieces = append(pieces, io.NewSectionReader(s.scratch, piece.from, piece.to-piece.from))
	}
	return io.MultiReader(pieces...)
}
