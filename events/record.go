package events

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"time"
)

// MaxLine is the most bytes that one event may take in a log.
const MaxLine = 64 << 20

// A Hash seals an event and all those before it. It is written as 64 hexadecimal digits.
type Hash [sha256.Size]byte

const hashDigits = 2 * sha256.Size

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

func (h Hash) digits() (text [hashDigits]byte) {
	hex.Encode(text[:], h[:])
	return text
}

// MarshalText implements encoding.TextMarshaler.
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (h *Hash) UnmarshalText(text []byte) error {
	if len(text) == hashDigits {
		if _, err := hex.Decode(h[:], text); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%q is not a hash of %d hexadecimal digits", text, hashDigits)
}

// A Record is an event in its place in a log.
type Record struct {
	// Seq counts a session's events from 1.
	Seq   uint64
	Time  time.Time
	Event Event
	Hash  Hash
	// Line is the text that Hash seals, without a line end. Copying it is what keeps a log valid.
	Line []byte
}

// LineStart is how every line of a log begins.
const LineStart = `{"seq":`

// A line is LineStart and these parts in this order, each followed by its value:
//
//	{"seq":7,"time":"2026-05-04T09:30:00.25Z","kind":"question.answered","data":{…},"hash":"9f86…"}
const (
	timeKey = `,"time":"`
	kindKey = `","kind":"`
	dataKey = `","data":`
	hashKey = `,"hash":"`
	lineEnd = `"}`

	sealLen = len(hashKey) + hashDigits + len(lineEnd)
)

// appendBody writes the part of a line that its hash covers.
func appendBody(dst []byte, seq uint64, at time.Time, kind string, data []byte) []byte {
	dst = strconv.AppendUint(append(dst, LineStart...), seq, 10)
	dst = at.AppendFormat(append(dst, timeKey...), time.RFC3339Nano)
	dst = append(append(dst, kindKey...), kind...)
	return append(append(dst, dataKey...), data...)
}

func appendSeal(dst []byte, h Hash) []byte {
	return append(hex.AppendEncode(append(dst, hashKey...), h[:]), lineEnd...)
}

// link is the hash rule: SHA-256 of the previous hash's digits, then the line up to its own hash member.
func link(previous Hash, body []byte) (h Hash) {
	digits := previous.digits()
	digest := sha256.New()
	digest.Write(digits[:])
	digest.Write(body)
	digest.Sum(h[:0])
	return h
}

// fields is a line cut into its parts, none of which is trusted yet.
type fields struct {
	seq              uint64
	time, kind, data []byte
	body             []byte
	digits           []byte // Of the hash.
}

func split(line []byte) (f fields, ok bool) {
	if len(line) < sealLen {
		return f, false
	}
	f.body = line[:len(line)-sealLen]
	digits, hasHash := bytes.CutPrefix(line[len(f.body):], []byte(hashKey))
	digits, closed := bytes.CutSuffix(digits, []byte(lineEnd))
	f.digits = digits
	rest, opened := bytes.CutPrefix(f.body, []byte(LineStart))
	seq, rest, _ := bytes.Cut(rest, []byte(timeKey))
	f.time, rest, _ = bytes.Cut(rest, []byte(kindKey))
	f.kind, f.data, ok = bytes.Cut(rest, []byte(dataKey))

	var err error
	f.seq, err = strconv.ParseUint(string(seq), 10, 64)
	return f, ok && opened && hasHash && closed && err == nil
}
