package wire

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	json "github.com/goccy/go-json"

	"elicit/events"
)

const (
	// Version is the version of these messages.
	Version = 1
	// Heartbeat is how often a worker repeats its Request, whether it is idle or busy.
	Heartbeat = time.Second
	// MaxSource is the most characters in the name of a worker or a person.
	MaxSource = 100
)

// Kind is who or what does a worker's tasks.
type Kind string

// The kinds of worker.
const (
	Person    Kind = "person"
	Program   Kind = "program"
	Simulated Kind = "simulated" // It answers from a file that holds the truth.
	Scorer    Kind = "scorer"    // It has no oracle.
)

// Repeatable reports whether lost results of this kind can be computed again at no real cost.
func (k Kind) Repeatable() bool { return k == Simulated || k == Scorer }

// A Task is a question or a scoring job.
type Task struct {
	Question *events.Question         `json:"question,omitempty"`
	Job      *events.ScoringRequested `json:"job,omitempty"`
	// Table is the content hash of the data that Job is about.
	Table string `json:"table,omitempty"`
}

// A Ticket names a task by its number and its content. The number alone would not do: a coordinator
// that dies may have handed out a task that it never logged, and the next one uses the number again.
type Ticket struct {
	ID  int    `json:"id"`
	Sum uint64 `json:"sum"`
}

// Seal encodes a task, and gives its ticket.
func (t Task) Seal() (Ticket, []byte, error) {
	body, err := json.Marshal(t)
	if err != nil {
		return Ticket{}, nil, err
	}
	sum := sha256.Sum256(body)
	return Ticket{ID: t.ID(), Sum: binary.BigEndian.Uint64(sum[:])}, body, nil
}

// ID is the number of the question or job. No session has both.
func (t Task) ID() int {
	if t.Job != nil {
		return int(t.Job.Job)
	}
	return int(t.Question.ID)
}

func (t Task) String() string {
	if t.Job != nil {
		return fmt.Sprintf("job %d", t.Job.Job)
	}
	return t.Question.ID.String()
}

// DecodeTask reads the body that Seal gave.
func DecodeTask(body []byte) (Task, error) {
	var t Task
	if err := json.Unmarshal(body, &t); err != nil {
		return Task{}, fmt.Errorf("reading a task: %w", err)
	}
	if (t.Question == nil) == (t.Job == nil) {
		return Task{}, errors.New("a task must be one question or one job")
	}
	return t, nil
}

// A Result is what came of a task: a verdict, a score or an error.
type Result struct {
	Ticket    Ticket            `json:"ticket"`
	Verdict   events.Verdict    `json:"answer,omitempty"`
	Mistaken  events.QuestionID `json:"mistaken,omitempty"`
	Amendment *events.Amendment `json:"amendment,omitempty"`
	Scored    *events.Scored    `json:"scored,omitempty"`
	Error     string            `json:"error,omitempty"`
	Took      time.Duration     `json:"took_ns"`
}

// A Request states all of a worker's position, so it is safe to lose, repeat or reorder.
type Request struct {
	Version int    `json:"version"`
	Source  string `json:"source"`
	Kind    Kind   `json:"kind"`
	// Turn counts the tasks that the worker has finished.
	Turn int `json:"turn"`
	// Result is that of the last task, until a Reply acknowledges it.
	Result *Result `json:"result,omitempty"`
	// Holding is the task in hand. It is zero when the worker is ready for one.
	Holding Ticket `json:"holding,omitzero"`
	Leaving bool   `json:"leaving,omitempty"`
}

// DecodeRequest reads a worker's request, and checks its form.
func DecodeRequest(data []byte) (Request, error) {
	var r Request
	if err := json.Unmarshal(data, &r); err != nil {
		return Request{}, fmt.Errorf("reading a worker's request: %w", err)
	}
	if r.Version != Version {
		return Request{}, fmt.Errorf("the worker speaks version %d, and this release speaks version %d", r.Version, Version)
	}
	if r.Kind != Person && r.Kind != Program && !r.Kind.Repeatable() {
		return Request{}, fmt.Errorf("%.20q is not a kind of worker", r.Kind)
	}
	return r, CheckSource(r.Source)
}

// CheckSource reports whether a name is fit to stand beside answers in a log.
func CheckSource(name string) error {
	if n := utf8.RuneCountInString(name); n == 0 || n > MaxSource || !utf8.ValidString(name) ||
		strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("a name has 1 to %d characters, and no control characters", MaxSource)
	}
	return nil
}

// NoTurn is the turn of a reply that acknowledges nothing.
const NoTurn = -1

// A Reply tells a worker what it should hold in one turn, and acknowledges the result that began the turn.
type Reply struct {
	Turn int `json:"turn"`
	// Recorded says that the result is in the log.
	Recorded bool `json:"recorded,omitempty"`
	// Ticket is zero when there is nothing to do. A task follows when there is one.
	Ticket Ticket        `json:"ticket,omitzero"`
	Task   []byte        `json:"-"`
	Ended  *events.Ended `json:"ended,omitempty"`
	// Rejection is why the coordinator cannot work with this worker at all.
	Rejection string `json:"rejection,omitempty"`
}

// Encode writes the reply as a line of JSON, followed by the task, which is encoded already.
func (r Reply) Encode() ([]byte, error) {
	head, err := json.Marshal(r)
	return append(append(head, '\n'), r.Task...), err
}

// DecodeReply reads what Encode wrote.
func DecodeReply(data []byte) (Reply, error) {
	head, task, _ := bytes.Cut(data, []byte{'\n'})
	r := Reply{Task: task}
	if err := json.Unmarshal(head, &r); err != nil {
		return Reply{}, fmt.Errorf("reading a coordinator's reply: %w", err)
	}
	return r, nil
}

// Printable keeps an outside program's text from acting on a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}
